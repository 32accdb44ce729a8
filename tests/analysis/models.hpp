// Loading models from text, for the tests of the analysis.
#pragma once

#include <algorithm>
#include <string>

#include "analysis/load.hpp"
#include "support/catch.hpp"

namespace nupi::test {

inline constexpr std::string_view kImports = NUPI_SOURCE_DIR "/tests/analysis/imports/";

// The text stands in for a file in imports/.
inline Loaded load_text(const std::string& text, LoadOptions options = {.needs_main = false}) {
  options.library = std::string(kImports) + "library";
  return load({std::string(kImports) + "model.pi", text}, options);
}

inline Model model_of(const std::string& text, const LoadOptions& options = {.needs_main = false}) {
  Loaded loaded = load_text(text, options);
  for (const Diagnostic& diagnostic : loaded.diagnostics) {
    if (diagnostic.severity == Severity::Error) FAIL(render(diagnostic, loaded.model.sources));
  }
  return std::move(loaded.model);
}

inline Diagnostic only_diagnostic(const std::string& text,
                                  const LoadOptions& options = {.needs_main = false}) {
  const Loaded loaded = load_text(text, options);
  REQUIRE(loaded.diagnostics.size() == 1);
  return loaded.diagnostics.front();
}

}  // namespace nupi::test
