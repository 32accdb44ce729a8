// From particles to stored molecules, and back.
#pragma once

#include "space/molecules/loose_parts.hpp"
#include "space/molecules/wirings.hpp"
#include "space/shapes/folds.hpp"
#include "space/shapes/sweeper.hpp"

namespace nupi {

class MoleculeStore {
 public:
  struct Product {
    MoleculeId molecule = 0;
    std::uint32_t copies = 1;
  };

  // Molecules that are written out, but have no numbers yet.
  struct Drafts {
    struct Draft {
      std::size_t end;  // In `bytes`.
      std::uint32_t copies;
      std::uint32_t particles;
    };
    std::vector<Draft> all;
    std::vector<std::byte> bytes;
  };

  MoleculeStore(Universe& universe, Shapes& shapes)
      : universe_(universe),
        shapes_(shapes),
        sweeper_(shapes),
        folds_(shapes),
        loose_parts_(universe, shapes),
        wirings_(universe, canonicaliser_) {}

  // Removes the garbage, folds the rest, and appends its molecules. Particles may have no copies left.
  void store(Particles& particles, std::vector<Product>& products, bool may_have_garbage = true);
  // The same in two halves, since it is quicker to look many molecules up at once.
  void draft(Particles& particles, Drafts& drafts, bool may_have_garbage);
  void commit(const Drafts& drafts, std::vector<Product>& products);
  // After `draft`: the particles that are left, in the order in which its molecules hold them.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return members_; }
  // Returns whether the molecule may have symmetries.
  bool read(MoleculeId id, Particles& particles);
  // For each particle of a whole molecule, the first of those that a symmetry was found to map it to. It is
  // empty if there was none.
  std::vector<std::uint32_t> orbits(const Particles& molecule);

 private:
  void write_all(const Particles& particles, Drafts& drafts);
  void write(const Particles& particles, Layout::Part part, Canonicaliser::Members members, Drafts& drafts);
  void take_seats(const Particles& particles, std::span<const std::uint32_t> members);

  Universe& universe_;
  Shapes& shapes_;
  Sweeper sweeper_;
  Folds folds_;
  LooseParts loose_parts_;
  Canonicaliser canonicaliser_;
  Wirings wirings_;
  Seater seater_;

  // Scratch space.
  std::vector<std::uint32_t> members_;
  std::vector<Seat> seats_;
  Partition orbits_;
  Drafts drafts_;
  std::vector<Interner::Bytes> keys_;
  std::vector<MoleculeId> numbers_;
};

}  // namespace nupi
