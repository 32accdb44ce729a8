// A CCS process as a list of its states, by the rules of Milner's "Communication and Concurrency".
//
// In `(a.0 | 'b.0)[c/a, c/b]` both parts show the label c, yet they cannot meet. No parallel composition of
// the pi-calculus does that, but a choice among the same moves does.
#pragma once

#include "dialects/ccs/program.hpp"

namespace nupi::calculus::ccs {

struct Move {
  Form form = Form::Tau;  // Or Input, or Output.
  Symbol label = kTau;
  std::uint32_t target = 0;
  NodeId prefix = kNone;  // Where it comes from.
};

// The moves of each state. The first is the Relabel itself. Fails if there are too many.
std::vector<std::vector<Move>> expand(const Program& program, NodeId relabelling);

}  // namespace nupi::calculus::ccs
