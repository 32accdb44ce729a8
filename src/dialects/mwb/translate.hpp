// From an agent to a process. An abstraction becomes binders of the input or definition before it, and a
// concretion arguments of the output before it.
#pragma once

#include "dialects/mwb/agents.hpp"

namespace nupi::calculus::mwb {

struct Abstraction {
  std::vector<BinderId> parameters;
  ProcessId body = kNone;
};

// The calls in the result have no name yet. Their `target` is an InstanceId. `caller` is the instance whose
// body this is, or kNone.
Abstraction translate(TermWriter& writer, Agents& agents, NodeId agent, InstanceId caller);

}  // namespace nupi::calculus::mwb
