// Each .pi file in errors/ and warnings/ says what `check` must report for it: a line that ends in
// `// error: code` or `// warning: code` has that diagnostic, and no other line has any.
#include <fmt/core.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "analysis/load.hpp"
#include "support/catch.hpp"

namespace nupi {
namespace {

namespace fs = std::filesystem;

std::multiset<std::string> expected_in(std::string_view text) {
  std::multiset<std::string> expected;
  std::istringstream lines{std::string(text)};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    for (const std::string severity : {"error", "warning"}) {
      const std::size_t at = line.find("// " + severity + ": ");
      if (at == std::string::npos) continue;
      std::istringstream codes(line.substr(at + severity.size() + 5));
      for (std::string code; codes >> code;) expected.insert(fmt::format("{} {} {}", number, severity, code));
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
    CHECK(found == expected_in(model.sources.text(FileId{0})));
  }
}

TEST_CASE("errors are reported where their files say") { check_folder("errors"); }
TEST_CASE("warnings are reported where their files say") { check_folder("warnings"); }

TEST_CASE("the printed equations have their fixed comparisons found") {
  const auto [model, diagnostics] =
      load({NUPI_SOURCE_DIR "/specs/pass_bdi/printed.pi"}, {.all_warnings = true});
  std::set<std::string> found;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code == "never-matches") found.insert(diagnostic.definition);
  }
  // Equations 3, 11, 12, 14, 16, 17, 21 and 22 test a fresh name. 5, 26, 28 and 34 test one that nothing
  // binds.
  CHECK(found == std::set<std::string>{"StateActive", "SimuProce", "SuccProc", "PlanProduce", "PlanSelect",
                                       "PlanExcute", "ReceiveKnowledge", "InsKnowledge", "StateSleep",
                                       "RenewCap", "RenewGoal", "AgentActive"});
}

}  // namespace
}  // namespace nupi
