// Canonical names. This is graph canonisation: it puts a molecule's particles in an order that depends only
// on their structure, so that numbering the names as they then appear gives equal molecules the same form.
//
// Colours are refined by hashing until the particles are told apart. Where they cannot be, the part that is
// still tied is split into independent pieces, or one particle of a tie is singled out, each in turn, with
// pruning by the automorphisms found so far (McKay and Piperno's individualisation and refinement). Hashes
// only guide the order: the form is always the molecule itself, renamed, so no two states are ever confused.
#pragma once

#include "space/particles.hpp"

namespace nupi {

class Canonicaliser {
 public:
  using Members = std::span<std::uint32_t>;  // Indexes of particles.

  // Reorders the members, which must be connected. Returns false if no symmetry is possible.
  bool arrange(const Particles& particles, Members members);
  // After `arrange`: for each particle, the first of those that a symmetry was found to map it to.
  [[nodiscard]] std::vector<std::uint32_t> orbits() const { return orbits_since(0); }

 private:
  using Certificate = std::vector<std::uint64_t>;

  [[nodiscard]] std::span<const std::uint32_t> names_of(std::uint32_t member) const {
    return particles_->names_of(particles_->items[member]);
  }
  std::size_t rekey(Members members);
  void recolour(Members members);
  void sort_by_key(Members members);
  bool walk_from_anchor(Members members);
  void link_holders(Members members);

  void solve(Members members);
  void break_ties(Members members);
  std::vector<std::uint32_t> fix_unique_names(Members members);
  std::vector<Members> split(Members members);
  void join(Members members, const std::vector<Members>& pieces);
  void single_out(Members members);
  Certificate certify(Members members);
  void note_automorphism(Members from, Members to);
  [[nodiscard]] std::vector<std::uint32_t> orbits_since(std::size_t first) const;

  const Particles* particles_ = nullptr;
  std::vector<std::uint64_t> keys_;     // By particle.
  std::vector<std::uint32_t> marks_;    // By particle: the depth at which it was singled out, or 0.
  std::vector<std::uint64_t> colours_;  // By name.
  std::vector<std::uint8_t> fixed_;     // By name: its colour is its own, and stays.
  std::uint32_t depth_ = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> mapped_;  // By the automorphisms found.

  // Scratch space.
  struct Seen {
    std::uint64_t key;
    std::uint32_t member;  // kNone if several have the key.
  };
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

// Union-find over 0..size-1, in which the smallest member stands for its set.
class Partition {
 public:
  void reset(std::size_t size) {
    parents_.resize(size);
    for (std::uint32_t i = 0; i < size; ++i) parents_[i] = i;
  }
  std::uint32_t find(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  // Returns whether they were apart.
  bool unite(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace nupi
