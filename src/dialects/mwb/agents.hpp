// The agents of a Mobility Workbench script, as they stand at one point of it.
//
// A script may define an agent again, and a call means whichever definition stands when a query is asked. So
// one agent may come to have several instances, each of which is one .pi definition.
#pragma once

#include <deque>
#include <map>

#include "dialects/calculus/term_writer.hpp"

namespace nupi::calculus::mwb {

using InstanceId = std::uint32_t;

struct Agent {
  Symbol name = kNone;
  NodeId definition = kNone;
  std::vector<NodeId> parameters;  // The implicit ones first.
  std::size_t pushes = 0;          // How many names had been pushed before it.
};

// What an agent is once its abstractions, and those of the agents that it starts as, count as parameters.
struct Instance {
  Agent agent;
  std::vector<NodeId> parameters;
  bool is_concretion = false;  // Then it has no .pi definition, and is written out after each output.
  std::vector<InstanceId> callers;
};

class Agents {
 public:
  explicit Agents(TermWriter& writer) : writer_(writer), tree_(writer.tree()) {}

  void push(NodeId name) { context_.push_back({name, pushes_++}); }
  void pop(std::size_t count) { context_.resize(context_.size() - std::min(count, context_.size())); }
  void define(NodeId definition);
  void clear(Symbol name);
  void clear_all();
  // Fixes the implicit arguments of a call, which are those of the moment when it is read.
  void note_call(NodeId call);

  [[nodiscard]] std::vector<NodeId> arguments(NodeId call) const;
  // In the order of their definitions.
  [[nodiscard]] std::vector<Symbol> names() const;
  // kNone if there is no such agent. `caller` may be kNone.
  InstanceId instance(Symbol name, InstanceId caller);
  [[nodiscard]] const Instance& operator[](InstanceId id) const { return instances_[id]; }
  [[nodiscard]] std::size_t size() const { return instances_.size(); }

 private:
  struct Pushed {
    NodeId name = kNone;
    std::size_t number = 0;
  };
  // The call that an agent starts as, and how many names it is given.
  struct Head {
    Symbol callee = kNone;
    std::size_t given = 0;
  };

  Head add_instance(const Agent& agent);
  void retire(Symbol name);

  TermWriter& writer_;
  const Tree& tree_;
  std::vector<Pushed> context_;
  std::size_t pushes_ = 0;
  std::map<Symbol, Agent> agents_;
  std::unordered_map<NodeId, std::vector<NodeId>> implicit_;  // By call.
  std::deque<Instance> instances_;
  std::map<Symbol, InstanceId> current_;
};

}  // namespace nupi::calculus::mwb
