// From particles to stored molecules, and back.
#pragma once

#include "space/canonical.hpp"
#include "space/shapes.hpp"

namespace nupi {

// Adds particles, or more copies of equal ones. Their names must be the last in `particles.names`.
void add_particle(Particles& particles, const Shape& shape, std::uint32_t copies);

// Whether an output and an input, of these particles, are on one channel.
bool on_one_channel(const Particles& particles, const Particle& a, const ShapeOffer& first, const Particle& b,
                    const ShapeOffer& second);

class MoleculeStore {
 public:
  struct Product {
    MoleculeId molecule = 0;
    std::uint32_t copies = 1;
  };

  MoleculeStore(Universe& universe, Shapes& shapes) : universe_(universe), shapes_(shapes) {}

  // Removes the garbage, splits the rest into molecules and appends them. Particles may have no copies left.
  void store(Particles& particles, std::vector<Product>& products);
  // After `store`: the particles that are left, in the order in which the products hold them.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return members_; }
  // Returns whether the molecule may have symmetries.
  bool read(MoleculeId id, Particles& particles);
  // Canonicaliser::orbits for a whole molecule.
  std::vector<std::uint32_t> orbits(const Particles& molecule);

 private:
  void remove_garbage(Particles& particles);
  bool keep_reachable(const Particles& particles);
  bool keep_one_that_steps(const Particles& particles);
  void keep(const Particles& particles, std::size_t doubtful);
  Product intern(const Particles& particles, Canonicaliser::Members members);

  Universe& universe_;
  Shapes& shapes_;
  Canonicaliser canonicaliser_;

  // Scratch space.
  std::vector<std::uint32_t> doubtful_;  // Particles that may be garbage.
  std::vector<std::uint8_t> held_;       // By name.
  Partition partition_;
  std::vector<std::uint32_t> numbers_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint64_t> grouped_;
  std::vector<std::byte> bytes_;
};

}  // namespace nupi
