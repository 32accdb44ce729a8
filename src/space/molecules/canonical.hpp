// Canonical names. This is graph canonisation: it puts a molecule's particles in an order that depends only
// on their structure, so that numbering the names as they then appear gives equal molecules the same form.
//
// Colours are refined by hashing until the particles are told apart. Where they cannot be, the part that is
// still tied is split into independent pieces, or one particle of a tie is singled out, each in turn, with
// pruning by the automorphisms found so far (McKay and Piperno's individualisation and refinement). Hashes
// only guide the order: the form is always the molecule itself, renamed, so no two states are ever confused.
#pragma once

#include "space/molecules/symmetry.hpp"
#include "space/shapes/particles.hpp"

namespace nupi {

class Canonicaliser {
 public:
  using Members = std::span<std::uint32_t>;  // Indexes of particles.

  // Reorders the members, which must be connected. Returns false if no symmetry is possible.
  bool arrange(const Particles& particles, Members members);
  // After `arrange`: for each particle, the first of those that a symmetry was found to map it to.
  [[nodiscard]] std::vector<std::uint32_t> orbits() const { return orbits_since(0); }
  // Like `arrange`, but as if all shapes with as many holes were the same, and it lists all symmetries. It
  // gives up where they are too many or too intricate, which depends only on the wiring.
  std::optional<Symmetries> arrange_wiring(const Particles& particles, Members members);

 private:
  using Certificate = std::vector<std::uint64_t>;
  struct Seen {
    std::uint64_t key;
    std::uint32_t member;  // One of those that have the key.
    std::uint32_t count;
  };
  // The order that comes of singling out one particle.
  struct Leaf {
    std::uint32_t odd_one;
    std::vector<std::uint32_t> order;
    Certificate certificate;
    Symmetries symmetries;
  };

  [[nodiscard]] std::span<const std::uint32_t> names_of(std::uint32_t member) const {
    return particles_->names_of(particles_->items[member]);
  }
  [[nodiscard]] std::uint64_t content_of(std::uint32_t member) const {
    const Particle& particle = particles_->items[member];
    return only_wiring_ ? particle.shape->header.holes : particle.content();
  }
  // The functions that return symmetries do so only for a wiring.
  Symmetries start(const Particles& particles, Members members, bool only_wiring);
  Symmetries solve(Members members);
  std::size_t rekey(Members members);
  void recolour(Members members);
  void sort_by_key(Members members);
  [[nodiscard]] Seen rarest_key() const;
  void begin_walk(Members members);
  bool walk_from_anchor(Members members, std::uint32_t anchor);
  void colour_by_distance(Members members, std::uint64_t key);

  Symmetries break_ties(Members members);
  std::vector<std::uint32_t> fix_unique_names(Members members);
  std::vector<Members> split(Members members);
  Symmetries join(Members members, const std::vector<Members>& pieces);
  Members smallest_tie(Members members);
  Leaf single_out(Members members, std::uint32_t odd_one);
  void try_orbits(Members members);
  Symmetries try_all(Members members);
  void certify(Members members, Certificate& certificate);
  void note_automorphism(Members from, Members to);
  [[nodiscard]] std::vector<std::uint32_t> orbits_since(std::size_t first) const;

  bool only_wiring_ = false;
  bool tied_ = false;
  bool given_up_ = false;
  const Particles* particles_ = nullptr;
  std::vector<std::uint64_t> keys_;     // By particle.
  std::vector<std::uint32_t> marks_;    // By particle: the depth at which it was singled out, or 0.
  std::vector<std::uint64_t> colours_;  // By name.
  std::vector<std::uint32_t> fixed_;    // By name: if its colour is its own, and stays, its rank among such.
  std::uint32_t fixed_count_ = 0;
  std::uint32_t depth_ = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> mapped_;  // By the automorphisms found.

  // Scratch space.
  struct Holder {
    std::uint32_t member;
    std::uint32_t hole;
    std::uint32_t next;
  };
  std::vector<Seen> seen_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> sorted_;
  std::vector<Holder> holders_;
  std::vector<std::uint32_t> first_holder_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint8_t> placed_;
  std::vector<std::uint8_t> followed_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace nupi
