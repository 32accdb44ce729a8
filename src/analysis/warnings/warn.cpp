#include "analysis/warnings/warn.hpp"

#include <algorithm>

#include "analysis/warnings/passes.hpp"

namespace nupi {
namespace {

std::vector<bool> own_files(const Input& input, const LoadOptions& options, const Sources& sources) {
  std::vector<bool> own(sources.size());
  for (FileId file = 0; file < own.size(); ++file) {
    const std::string& path = sources.path(file);
    own[file] = path == input.path || std::ranges::count(options.with, path, &Input::path) > 0;
  }
  return own;
}

}  // namespace

void warn(const Input& input, const LoadOptions& options, const Model& model, Diagnostics& diagnostics) {
  warn_of_doubtful_inputs(model, diagnostics);
  // Only in .pi can an input be taken for a call.
  if (options.reader != nullptr)
    std::erase_if(diagnostics, [](const Diagnostic& warning) { return warning.span.file == 0; });
  if (options.all_warnings) {
    const Usage usage(model, own_files(input, options, model.sources));
    const NameFlow flow = follow_names(model, usage);
    warn_of_channels(model, usage, flow, diagnostics);
    warn_of_comparisons(model, usage, flow, diagnostics);
    warn_of_scopes(model, usage, diagnostics);
    warn_of_unused_declarations(model, usage, diagnostics);
    warn_of_misspelt_constants(model, usage, diagnostics);
    warn_of_mixed_operators(model, diagnostics);
  }
  silence_warnings(model, diagnostics);
}

}  // namespace nupi
