// The models in tests/cases, which state their right answers in comments.
//
// On a line of its own:
//   // outcome: done: 1; 2   One way to end, and the logged lines. Together these list every way. An end is
//                            done, deadlock, steps, time or error.
//   // states: 7             The size of the state graph; `deadlocks:` likewise.
//   // set: N=8              As -D. Likewise `with:` (relative to the case), `steps:` and `until:`.
//   // seeds: 1              How many runs show every outcome, if not the usual number.
//   // reference: REASON     Why the reference cannot judge this case.
// At the end of the line that is at fault, with a part of the message:
//   // error: TEXT           Loading fails, with these errors and no others.
//   // warning: TEXT         Loading gives this warning.
//   // fault: TEXT           A run ends with this error.
// Files in tests/cases/imported are only there for others to import.
#pragma once

#include <set>

#include "support/run.hpp"

namespace nupi::test {

struct ExpectedMessage {
  std::uint32_t line = 0;
  std::string text;

  // Whether the diagnostic is at this line of the case's own file, and says this.
  [[nodiscard]] bool matches(const Diagnostic& diagnostic, const Sources& sources) const;
};

struct Case {
  std::filesystem::path path;
  std::string name;  // The path below tests/cases.
  LoadOptions options;
  RunBounds bounds;
  std::uint64_t seeds = 400;
  bool suits_reference = true;

  std::set<std::string> outcomes;
  std::optional<std::size_t> states;
  std::optional<std::size_t> deadlocks;
  std::vector<ExpectedMessage> errors;
  std::vector<ExpectedMessage> warnings;
  std::vector<ExpectedMessage> faults;

  [[nodiscard]] Input input() const { return {path.string()}; }
};

Case read_case(const std::filesystem::path& path);

// In the order of their names. Throws if a file expects nothing, as when a keyword is misspelt.
const std::vector<Case>& all_cases();

}  // namespace nupi::test
