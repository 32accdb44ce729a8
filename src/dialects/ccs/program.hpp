// The definitions and sets of a CCS file, by name, and what its restrictions and relabellings say.
#pragma once

#include <map>

#include "dialects/calculus/term_writer.hpp"

namespace nupi::calculus::ccs {

inline constexpr Symbol kTau = kNone;

class Program {
 public:
  // Reports each name that is undefined or defined twice.
  explicit Program(TermWriter& writer);

  [[nodiscard]] const Tree& tree() const { return tree_; }
  // The Define node.
  [[nodiscard]] NodeId callee(const Node& call) const { return definitions_.at(tree_.head(call).name); }
  // The Name nodes of a Restrict.
  [[nodiscard]] std::span<const NodeId> restricted(const Node& restriction) const;
  // Whether a Restrict or Relabel names the label.
  [[nodiscard]] bool affects(NodeId suffix, Symbol label) const { return effect(suffix).contains(label); }
  // The label, or kTau, that a Relabel makes of one.
  [[nodiscard]] Symbol relabelled(NodeId relabelling, Symbol label) const;

 private:
  using Effect = std::map<Symbol, Symbol>;

  void declare(NodeId id, std::map<Symbol, NodeId>& names);
  void check(NodeId id);
  [[nodiscard]] const Effect& effect(NodeId suffix) const;
  [[nodiscard]] const Node* set_name(const Node& restriction) const;

  TermWriter& writer_;
  const Tree& tree_;
  std::map<Symbol, NodeId> definitions_;
  std::map<Symbol, NodeId> sets_;
  std::map<NodeId, Effect> effects_;  // Of each Set, Relabel, and Restrict that lists its labels.
};

}  // namespace nupi::calculus::ccs
