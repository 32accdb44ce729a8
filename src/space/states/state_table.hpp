// All the states that a search has found, numbered in order of arrival.
//
// Each state is stored whole, in as many words as the widest so far needs, and is found through a slot of
// four bytes. Growing builds the slots anew from the states, so the old and the new are never held together.
#pragma once

#include <shared_mutex>

#include "space/states/state.hpp"

namespace nupi {

class StateTable {
 public:
  StateTable() { rebuild(kFirstSlots, kFewestWords); }

  [[nodiscard]] std::uint32_t size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

  // These two must not be called while a thread is adding. `find` gives kNone for a state that is not there.
  [[nodiscard]] State operator[](StateId id) const {
    const std::uint32_t* const words = states_->as<std::uint32_t>() + std::size_t{id} * width_;
    const std::uint64_t high =
        (width_ > 2 ? words[2] : 0) | (width_ > 3 ? std::uint64_t{words[3]} << 32U : 0);
    return {Bits{high} << 64U | std::uint64_t{words[1]} << 32U | words[0]};
  }
  [[nodiscard]] StateId find(State state) const { return find(state, state.hash()); }

  // The rest are for any thread at any time. They take many states, which share a lock and their cache
  // misses.
  void read(StateId first, StateId last, std::vector<State>& states) const;
  void find_all(std::span<const Successor> sought, std::vector<StateId>& ids) const;
  // Adds those whose number is kNone, and fills it in. `added` hears the index of each that was new.
  void add_missing(std::span<const Successor> sought, std::span<StateId> ids,
                   const std::function<void(std::size_t)>& added = {});

 private:
  static constexpr std::size_t kFirstSlots = 1024;
  static constexpr std::size_t kFewestWords = 2;

  // A slot holds a number plus one. The bits that this leaves over hold part of the state's hash.
  [[nodiscard]] std::uint32_t tag_of(std::uint64_t hash) const {
    return static_cast<std::uint32_t>(hash >> 32U) & ~mask_;
  }
  [[nodiscard]] std::atomic<std::uint32_t>& slot(std::uint64_t place) const {
    return slots_->as<std::atomic<std::uint32_t>>()[place & mask_];
  }
  template <class Accept>
  [[nodiscard]] StateId probe(std::uint64_t hash, const Accept& accept) const;
  [[nodiscard]] StateId find(State state, std::uint64_t hash) const;
  void enter(StateId id, std::uint64_t hash);
  void make_room(State state);
  void rebuild(std::size_t slots, std::size_t width);

  std::unique_ptr<Block> states_;
  std::unique_ptr<Block> slots_;
  std::size_t width_ = 0;  // In words of 32 bits.
  std::uint32_t mask_ = 0;

  alignas(64) mutable std::shared_mutex layout_mutex_;  // Guards the four above.
  alignas(64) std::mutex adding_mutex_;
  std::atomic<std::uint32_t> size_{0};
  std::atomic<std::size_t> bytes_{0};
};

}  // namespace nupi
