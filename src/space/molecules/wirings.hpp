// The *wiring* of a molecule is which of its particles hold which private names, whatever their shapes.
//
// Putting a molecule in canonical order is dear, but a model has far fewer wirings than molecules. So each
// thread does it once for each way in which a step rewires a molecule, and remembers the order and the
// wiring's symmetries. What is left for each step is to choose among those symmetries by the shapes.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <unordered_map>

#include "space/allowance.hpp"
#include "space/molecules/canonical.hpp"

namespace nupi {

// How particles fall into molecules.
struct Layout {
  struct Part {
    std::uint32_t size = 0;
    WiringId wiring = kNone;                 // kNone if its symmetries are too intricate to list.
    const Symmetries* symmetries = nullptr;  // If it has any.
  };
  std::span<const Part> parts;
  std::span<const std::uint32_t> order;  // The particles that have copies, part by part.
};

class Wirings {
 public:
  Wirings(Universe& universe, Canonicaliser& canonicaliser)
      : universe_(universe), canonicaliser_(canonicaliser) {}

  // It lasts until the next call.
  Layout layout_of(const Particles& particles);
  // The wiring of some particles in this order.
  WiringId intern(const Particles& particles, std::span<const std::uint32_t> members);
  // Sets the names, for particles that are yet to be added.
  void read(WiringId wiring, Particles& particles) const;

 private:
  using Key = std::vector<std::uint32_t>;
  struct Known {
    Slice parts;
    Slice order;
  };

  void write_key(const Particles& particles);
  Known work_out(const Particles& particles);
  void add_part(const Particles& particles, Canonicaliser::Members members);

  Universe& universe_;
  Canonicaliser& canonicaliser_;

  boost::unordered_flat_map<Key, Known, WordsHash> known_;
  std::vector<Layout::Part> parts_;
  std::vector<std::uint32_t> orders_;
  std::unordered_map<WiringId, Symmetries> symmetries_;
  std::size_t words_ = 0;  // About how much all that holds.
  Allowance allowance_{1U << 15U, 1U << 22U};
  bool has_forgotten_ = false;

  // Scratch space.
  Key key_;
  Partition partition_;
  std::vector<std::uint32_t> numbers_;  // By name.
  std::vector<std::uint64_t> grouped_;
  std::vector<std::byte> bytes_;
};

}  // namespace nupi
