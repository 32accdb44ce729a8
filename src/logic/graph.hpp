// The part of a state graph that a search has expanded, and the fixpoints that CTL needs on it. Each takes
// time linear in the graph (Clarke, Emerson and Sistla's marking algorithm).
#pragma once

#include "space/search.hpp"

namespace nupi {

// One byte for each node.
using StateSet = std::vector<std::uint8_t>;

// On each fair path, if `condition` comes again and again then so does `goal`.
struct FairSets {
  const StateSet* condition;
  const StateSet* goal;
};

// The nodes are the expanded states and one more, `beyond`, that stands for all the others and leads to
// itself.
class Graph {
 public:
  // The search must have kept its edges, with repeats.
  explicit Graph(const Search& search);

  [[nodiscard]] StateId beyond() const { return beyond_; }
  [[nodiscard]] std::size_t size() const { return std::size_t{beyond_} + 1; }
  [[nodiscard]] StateId node(StateId state) const { return std::min(state, beyond_); }
  [[nodiscard]] std::span<const StateId> successors(StateId node) const {
    return node == beyond_ ? std::span(&beyond_, 1) : edges_.from(node);
  }

  [[nodiscard]] StateSet exists_next(const StateSet& goal) const;
  [[nodiscard]] StateSet exists_until(const StateSet& through, StateSet goal) const;
  // With no regard to fairness.
  [[nodiscard]] StateSet exists_always(StateSet within) const;

  // The largest sets within `within` in which a fair path can stay for ever. Gives the number of each node's
  // set, or kNone. A path that has come to one of `ends` is always fair.
  [[nodiscard]] std::vector<std::uint32_t> fair_components(StateSet within,
                                                           std::span<const FairSets> fairness,
                                                           const StateSet& ends) const;
  // The steps from each node to the goal, or kNone.
  [[nodiscard]] std::vector<std::uint32_t> distances(const StateSet& through, const StateSet& goal) const;

 private:
  [[nodiscard]] std::span<const StateId> predecessors(StateId node) const;
  void reverse() const;

  const Edges& edges_;
  StateId beyond_;
  mutable Edges reversed_;
};

}  // namespace nupi
