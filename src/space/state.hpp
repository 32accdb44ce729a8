// A state in 16 bytes, and the table of all states found.
#pragma once

#include "space/tables.hpp"

namespace nupi {

using StateId = std::uint32_t;
using Bits = __uint128_t;

// A multiset of molecules. The first molecules to be found have a bit each, which says that there is one of
// them. Other molecules and further copies are listed in Universe::rests, whose number fills the top bits.
// Small models need no list at all, and in large ones many states share one.
struct State {
  static constexpr std::uint32_t kBits = 96;
  static constexpr Bits kBitMask = (Bits{1} << kBits) - 1;

  Bits code = 0;

  static State of(Bits bits, std::uint32_t rest) { return {bits | Bits{rest} << kBits}; }
  [[nodiscard]] Bits bits() const { return code & kBitMask; }
  [[nodiscard]] std::uint32_t rest() const { return static_cast<std::uint32_t>(code >> kBits); }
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

class StateTable {
 public:
  [[nodiscard]] std::uint32_t size() const { return table_.size(); }
  [[nodiscard]] State operator[](StateId id) const { return states_[id]; }
  [[nodiscard]] std::size_t bytes() const { return table_.bytes() + size() * sizeof(State); }
  void tidy() { table_.tidy(); }

  // A lookup misses the cache twice. Call these two, some lookups apart, ahead of it.
  void prefetch_slot(std::uint64_t hash) const { table_.prefetch(hash); }
  void prefetch_state(std::uint64_t hash) const {
    if (const StateId id = table_.guess(hash); id != kNone) __builtin_prefetch(&states_[id]);
  }

  // kNone if it is not there.
  [[nodiscard]] StateId find(State state, std::uint64_t hash) const {
    return table_.find(hash, [&](StateId id) { return states_[id] == state; });
  }
  // Also tells whether it was new.
  std::pair<StateId, bool> add(State state, std::uint64_t hash) {
    bool added = false;
    const auto store = [&](StateId id) {
      states_.set(id, state);
      added = true;
    };
    const StateId id = table_.add(hash, [&](StateId other) { return states_[other] == state; }, store);
    return {id, added};
  }

 private:
  IndexTable table_;
  Segments<State> states_;
};

}  // namespace nupi
