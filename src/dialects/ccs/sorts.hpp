// The sort of each CCS process: the labels that it may ever show. It tells which labels a definition must
// take as parameters, and which relabellings are mere substitutions.
#pragma once

#include "dialects/ccs/program.hpp"

namespace nupi::calculus::ccs {

class Sorts {
 public:
  Sorts(TermWriter& writer, const Program& program);

  // The labels of a Define that some caller restricts or relabels.
  [[nodiscard]] std::vector<Symbol> parameters(NodeId definition) const;
  // False if a Relabel may hide an action, or let two parallel parts meet that could not before.
  [[nodiscard]] bool is_substitution(NodeId relabelling) const;

 private:
  // How a label is used.
  struct Use {
    bool input = false;
    bool output = false;
    bool parallel_input = false;  // In a part of a parallel composition.
    bool parallel_output = false;
    bool captured = false;  // Something around the region restricts or relabels it.

    bool operator==(const Use&) const = default;
  };
  // What stands inside a Define, Parallel, Restrict or Relabel, up to the next of those or a call.
  struct Region {
    std::map<Symbol, Use> sort;
    std::set<NodeId> outer;
    std::set<NodeId> inner;
  };
  using Fact = std::pair<NodeId, Symbol>;

  void survey(NodeId id, NodeId region);
  void nest(NodeId inner, NodeId outer);
  void add(NodeId region, Symbol label, Use use);
  void spread_outwards();
  void spread_captures();

  TermWriter& writer_;
  const Program& program_;
  const Tree& tree_;
  std::set<Symbol> tracked_;  // No other label is ever restricted, relabelled or the result of that.
  std::map<NodeId, Region> regions_;
  std::vector<Fact> changed_;
};

}  // namespace nupi::calculus::ccs
