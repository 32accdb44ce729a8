// A state in 16 bytes.
#pragma once

#include "space/universe.hpp"

namespace nupi {

using StateId = std::uint32_t;
using RestId = std::uint32_t;
using Bits = __uint128_t;

// A multiset of molecules. The first molecules to be found have a bit each, which says that there is one of
// them. Other molecules and further copies are its *rest* (see rests.hpp), whose number fills the top bits.
// Small models need no rest at all, and in large ones many states share one.
struct State {
  static constexpr std::uint32_t kBits = 96;
  static constexpr Bits kBitMask = (Bits{1} << kBits) - 1;

  Bits code = 0;

  static State of(Bits bits, RestId rest) { return {bits | Bits{rest} << kBits}; }
  static constexpr Bits bit(MoleculeId molecule) { return Bits{1} << molecule; }
  [[nodiscard]] Bits bits() const { return code & kBitMask; }
  [[nodiscard]] RestId rest() const { return static_cast<RestId>(code >> kBits); }
  [[nodiscard]] std::uint64_t hash() const {
    const auto fold = [](Bits product) {
      return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    };
    const std::uint64_t low =
        fold(Bits{static_cast<std::uint64_t>(code) ^ 0x2D358DCCAA6C78A5ULL} * 0x8BB84B93962EACC9ULL);
    return fold(Bits{low ^ static_cast<std::uint64_t>(code >> 64U)} * 0x9E3779B97F4A7C15ULL);
  }
  bool operator==(const State&) const = default;
};

// Calls visit(molecule) for each bit, in order.
template <class Visit>
void for_each_bit(Bits bits, const Visit& visit) {
  for (const MoleculeId first : {0U, 64U}) {
    for (auto left = static_cast<std::uint64_t>(bits >> first); left != 0; left &= left - 1)
      visit(first + static_cast<MoleculeId>(std::countr_zero(left)));
  }
}

struct Successor {
  State state;
  LabelId label = kSilentLabel;
};

}  // namespace nupi
