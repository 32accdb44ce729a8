// The files in errors/ and warnings/ are case files whose `error:` and `warning:` give codes, and list all
// that `check` must report.
#include <fmt/core.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "analysis/load.hpp"
#include "support/case_file.hpp"
#include "support/catch.hpp"

namespace nupi {
namespace {

namespace fs = std::filesystem;

std::multiset<std::string> expected_in(const test::Case& file) {
  std::multiset<std::string> expected;
  for (const auto& [severity, messages] : {std::pair{"error", file.errors}, {"warning", file.warnings}}) {
    for (const auto& [line, text] : messages) {
      std::istringstream codes(text);
      for (std::string code; codes >> code;) expected.insert(fmt::format("{} {} {}", line, severity, code));
    }
  }
  return expected;
}

void check_folder(const fs::path& folder) {
  for (const auto& entry : fs::directory_iterator(fs::path(NUPI_SOURCE_DIR) / "tests/analysis" / folder)) {
    const auto [model, diagnostics] =
        load({entry.path().string()}, {.needs_main = false, .all_warnings = true});
    std::multiset<std::string> found;
    std::string report;
    for (const Diagnostic& diagnostic : diagnostics) {
      const char* severity = diagnostic.severity == Severity::Error ? "error" : "warning";
      found.insert(
          fmt::format("{} {} {}", model.sources.position(diagnostic.span).line, severity, diagnostic.code));
      report += render(diagnostic, model.sources);
    }
    INFO(entry.path() << "\n" << report);
    CHECK(found == expected_in(test::read_case(entry.path())));
  }
}

TEST_CASE("errors are reported where their files say") { check_folder("errors"); }
TEST_CASE("warnings are reported where their files say") { check_folder("warnings"); }

}  // namespace
}  // namespace nupi
