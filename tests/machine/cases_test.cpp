// The loader, the machine and the reference each give what the files in tests/cases say.
#include <algorithm>

#include "reference/search.hpp"
#include "support/case_file.hpp"
#include "support/catch.hpp"

namespace nupi::test {
namespace {

constexpr std::size_t kMostSteps = 1000;
constexpr std::size_t kMostStates = 10'000;

void check_reported(const std::vector<ExpectedMessage>& expected, Severity severity, const Loaded& loaded) {
  for (const ExpectedMessage& message : expected) {
    CAPTURE(message.line, message.text);
    CHECK(std::ranges::any_of(loaded.diagnostics, [&](const Diagnostic& diagnostic) {
      return diagnostic.severity == severity && message.matches(diagnostic, loaded.model.sources);
    }));
  }
}

void check_runs(const Case& example) {
  const Runner runner(load_model(example.input(), example.options));
  std::set<std::string> seen;
  for (std::uint64_t seed = 1; seed <= example.seeds; ++seed) {
    const Run run = runner.run(seed, example.bounds);
    if (!seen.insert(run.outcome()).second || !run.fault) continue;
    INFO(render(*run.fault, runner.model().sources));
    CHECK(std::ranges::any_of(example.faults, [&](const ExpectedMessage& message) {
      return message.matches(*run.fault, runner.model().sources);
    }));
  }
  CHECK(seen == example.outcomes);
}

void check_reference(const Case& example) {
  const Model model = load_model(example.input(), example.options);
  const std::size_t steps = example.bounds.steps.value_or(kMostSteps);
  if (!example.faults.empty()) {
    CHECK_THROWS_AS(reference::outcomes(model, steps, kMostStates), reference::Fault);
  } else if (!example.outcomes.empty()) {
    std::set<std::string> found;
    for (const auto& [outcome, chance] : reference::outcomes(model, steps, kMostStates).chances)
      found.insert(outcome);
    CHECK(found == example.outcomes);
  }
  if (example.states) {
    const reference::Graph graph = reference::explore(model, kMostStates);
    CHECK(graph.nodes.size() == *example.states);
    CHECK(graph.deadlocks() == example.deadlocks.value_or(0));
  }
}

TEST_CASE("each case loads with the errors and warnings that it states") {
  for (const Case& example : all_cases()) {
    const Loaded loaded = load(example.input(), example.options);
    INFO(example.name << "\n" << render_all(loaded));
    check_reported(example.errors, Severity::Error, loaded);
    check_reported(example.warnings, Severity::Warning, loaded);
    CHECK(std::ranges::count(loaded.diagnostics, Severity::Error, &Diagnostic::severity) ==
          std::ssize(example.errors));
  }
}

TEST_CASE("over many seeds, the machine gives exactly the outcomes that each case states") {
  for (const Case& example : all_cases()) {
    INFO(example.name);
    if (!example.outcomes.empty()) CHECK_NOTHROW(check_runs(example));
  }
}

TEST_CASE("the reference finds exactly the outcomes and states that each case states") {
  for (const Case& example : all_cases()) {
    INFO(example.name);
    if (example.errors.empty() && example.suits_reference) CHECK_NOTHROW(check_reference(example));
  }
}

}  // namespace
}  // namespace nupi::test
