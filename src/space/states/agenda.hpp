// When time passes, every molecule with a timer becomes another. So a state with many *sleepers*, which can
// do nothing until a timer ends, moves them to an *agenda*. That lists each in its *timeless* form, with all
// its timers moved so that the first has the least time left, and says how long it really has. Passing time
// then makes new molecules only of the sleepers that come due, and of the other molecules with timers. Those
// stay off the agenda, because each of their steps would rewrite it.
//
// A sleeper that a property counts also stays in the state, timeless, so that facts need no agenda.
#pragma once

#include "space/states/state.hpp"

namespace nupi {

using AgendaId = std::uint32_t;

// The agenda of the present state, for one thread. The empty one has the number 0.
class Agenda {
 public:
  // A state has an agenda if it has more sleepers than this. Fewer are cheap to age, and their timeless
  // forms would use up the bits that the other molecules could have had.
  static constexpr std::int64_t kMostWithout = State::kBits;
  // The least time that a timer can have left and not be due.
  static constexpr Time kTimeless{0, Time::kBillion / 2};

  struct Entry {
    Time left;  // On the first timer.
    MoleculeId timeless = 0;
    std::int32_t copies = 0;

    bool operator==(const Entry&) const = default;
  };

  explicit Agenda(Universe& universe) : universe_(universe) {}

  // Most states never look at their entries, so this does not read them.
  void move_to(AgendaId id) { id_ = id; }
  [[nodiscard]] bool empty() const { return id_ == 0; }
  AgendaId id() { return id_ != kNone ? id_ : id_ = read_id_ = store(entries_); }
  // Soonest first.
  std::span<const Entry> entries();

  // The agenda that has these entries too. The present one stays.
  AgendaId with(std::span<Entry> arrivals);
  // Drops so many of the first entries, and takes the delay off the others.
  void advance(std::size_t dropped, Time delay);

 private:
  struct Addition {
    AgendaId from = kNone;
    AgendaId to = 0;
    Entry entry;
  };

  AgendaId merged(std::span<Entry> arrivals);
  AgendaId store(std::span<const Entry> entries);

  Universe& universe_;
  AgendaId id_ = 0;       // Or kNone if it was never stored.
  AgendaId read_id_ = 0;  // The same for `entries_`.
  std::vector<Entry> entries_;
  std::vector<Entry> merged_;
  std::vector<std::byte> bytes_;
  std::vector<Addition> additions_;  // Recent ones, by hash.
};

}  // namespace nupi
