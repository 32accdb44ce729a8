// The values that can reach each channel and each comparison of a model.
#pragma once

#include <vector>

#include "analysis/warnings/flow_solver.hpp"
#include "analysis/warnings/usage.hpp"

namespace nupi {

struct NameFlow {
  struct Prefix {
    ProcessId id = kNone;
    FlowSolver::Cell channel = 0;
  };
  // An `=` or a `!=`.
  struct Comparison {
    ExprId id = kNone;
    FlowSolver::Cell left = 0;
    FlowSolver::Cell right = 0;
  };

  FlowSolver solver;
  std::vector<Prefix> prefixes;  // The inputs and outputs of live definitions.
  std::vector<Comparison> comparisons;
};

NameFlow follow_names(const Model& model, const Usage& usage);

}  // namespace nupi
