// A step at the top of a deep stack of `;`, or in a large tree of processes, should not pay for the rest. So
// the parts of a molecule that hang on one name, and sleep until a step comes on that name, are *folds*.
//
// A particle is *dormant* if it can act only through one of its names, its gate. If each of its other names
// is held by just one more particle, which is dormant and has no other name, they all become one such
// particle. Its shape lists theirs, so folds share their parts. The result does not depend on the order of
// folding, and all that can be folded always is, so each state still has one form.
#pragma once

#include "space/shapes/shapes.hpp"

namespace nupi {

class Folds {
 public:
  explicit Folds(Shapes& shapes) : shapes_(shapes) {}

  // The particles must have no garbage.
  void fold(Particles& particles);

 private:
  struct Holders {
    std::uint64_t count = 0;
    std::uint32_t indexes = 0;  // Xored, so that each of two gives the other.
  };

  std::uint32_t fold_into(Particles& particles, std::uint32_t head);

  Shapes& shapes_;
  std::vector<std::uint32_t> buds_;   // Dormant particles with one name.
  std::vector<Holders> holders_;      // By name.
  std::vector<std::uint32_t> ready_;  // By particle: how many of its names have a bud.
  std::vector<const Shape*> parts_;
};

// If the particle is a fold, opens one copy by one level. Returns the particle that has its offers.
std::uint32_t unfold(Shapes& shapes, Particles& particles, std::uint32_t particle);
Meeting unfold(Shapes& shapes, Particles& particles, Meeting offer);
// For display. Only particles with copies are left.
void unfold_all(Shapes& shapes, Particles& particles);

}  // namespace nupi
