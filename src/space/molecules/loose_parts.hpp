// A shape is *loose* if two alternatives or parallel parts in it differ only in their private names, as in
// `Wait(x) + Wait(y)`. Nothing in the shape can say which comes first, so the rest of its molecule must.
//
// Such a shape is taken apart into a particle for each node of its tree. The canonical order of those ranks
// the names, and the parts are then sorted by their names' ranks.
#pragma once

#include "space/shapes/shapes.hpp"

namespace nupi {

class LooseParts {
 public:
  LooseParts(Universe& universe, Shapes& shapes) : universe_(universe), shapes_(shapes) {}

  // The particles with the loose ones taken apart, or null if there are none.
  const Particles* take_apart(Particles& particles);
  // `order` is the canonical order of what `take_apart` gave.
  void sort(Particles& particles, std::span<const std::uint32_t> order);

 private:
  struct Node {
    Slice words;           // Its own. A replication has those of its spare copy too, whose order is fixed.
    std::uint32_t parent;  // kNone for the first.
  };

  void read_tree(const Particles& particles, const Particle& particle);
  void add_nodes(const Particles& particles, const Particle& particle);
  void sort_by_ranks(Particles& particles);
  Words sorted_body();

  Universe& universe_;
  Shapes& shapes_;
  Particles apart_;
  std::vector<std::uint32_t> ranks_;  // By name.
  ShapeCode code_;                    // With the particle's names in its holes.
  std::vector<Node> nodes_;           // Each comes after its parent.
};

}  // namespace nupi
