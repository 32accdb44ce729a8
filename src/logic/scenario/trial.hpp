// Runs scenario tests: under every schedule if the state graph can be had, and else in random runs.
#pragma once

#include <unordered_map>

#include "logic/scenario/result.hpp"
#include "space/coverage.hpp"
#include "space/search.hpp"

namespace nupi {

struct TrialOptions {
  Limits limits;
  SearchOptions search;  // Its threads, limits and progress.
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;  // A random run that has no verdict by then gives no answer.
  std::uint64_t seed = 1;   // Of the first random run.
};

// A prefix, or an arm of a condition, of what the tests run.
struct TestedBranch {
  Span span;
  DefinitionId definition = kNone;
  std::string text;  // "c(x)", "the else of x > 0"
  bool is_arm = false;
  bool reached = false;
  std::uint32_t parent = kNone;  // The index of the branch that it follows in its definition.
};

class TestBench {
 public:
  explicit TestBench(Model model);

  [[nodiscard]] const Model& model() const { return *model_; }
  TestResult run(const Harness& harness, const TrialOptions& options);
  // Those of each definition that some test so far could call.
  [[nodiscard]] std::vector<TestedBranch> branches() const;

 private:
  std::shared_ptr<Model> model_;
  std::unordered_map<Symbol, DefinitionId> numbers_;
  ExprId any_arguments_;  // An `at` with no patterns.
  Coverage coverage_;
  std::vector<bool> callable_;  // By definition.
};

}  // namespace nupi
