// From a model to a program.
#pragma once

#include "program/program.hpp"
#include "program/run_error.hpp"

namespace nupi {

// An expression of a property or measure, compiled as a function. Its arguments are the values of
// `variables`, then those of `holes`: the parts, such as `count(Name)`, that the caller works out.
struct Query {
  ExprId expression = kNone;
  std::vector<BinderId> variables;
  std::vector<ExprId> holes;
};

// What onlookers need. None of it changes a run.
struct CompileOptions {
  std::vector<DefinitionId> counted;  // The machine counts the processes at these heads, and keeps them.
  std::vector<DefinitionId> entered;  // An observer hears of the calls of these.
  std::vector<BinderId> looked_at;    // Parameters that are kept at their definition's head, even if unused.
  std::vector<Query> queries;
  // An observer hears of each arm that a condition takes, as a call of definitions.size() + its ProcessId.
  bool arms = false;

  // These two are for the labelled semantics. With an environment, an output on an observed name waits for it
  // like any other, and an observer hears of comparisons.
  bool has_environment = false;
  bool matches_wait = false;  // A false match on private names waits, since they may be made equal later.
};

// Also works out the params and the rates of channels, and throws RunError if one has no value.
std::shared_ptr<const Program> compile(std::shared_ptr<const Model> model,
                                       const CompileOptions& options = {});

}  // namespace nupi
