// When time passes, every molecule with a timer becomes another. So a state with many of them holds each in
// its *timeless* form, with all its timers moved so that the first has the least time left, and an *agenda*
// says how long each really has. Passing time then changes only the agenda, and the molecules that come due.
#pragma once

#include "space/states/state.hpp"

namespace nupi {

using AgendaId = std::uint32_t;

// The agenda of the present state, for one thread. The empty one has the number 0.
class Agenda {
 public:
  // A state has an agenda if more of its molecules than this have timers. Fewer are quicker to age.
  static constexpr std::int64_t kMostWithout = 48;
  // The least time that a timer can have left and not be due.
  static constexpr Time kTimeless{0, Time::kBillion / 2};

  struct Entry {
    Time left;  // On the first timer.
    MoleculeId timeless = 0;
    std::int32_t copies = 0;
  };

  explicit Agenda(Universe& universe) : table_(universe.agendas) {}

  // Soonest first.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] std::span<const Entry> draft() const { return draft_; }

  void read(AgendaId id);
  // The draft becomes the entries, with more copies or fewer as the changes say.
  void make_draft(std::span<Entry> changes);
  void drop_draft() { draft_.clear(); }
  AgendaId store_draft() { return store(draft_); }
  AgendaId id() { return id_ != kNone ? id_ : id_ = store(entries_); }
  // The entries become the draft, after this much time.
  void adopt_draft(Time passed);

 private:
  AgendaId store(std::span<const Entry> entries);

  Interner& table_;
  AgendaId id_ = 0;  // Of the entries, or kNone if they were never stored.
  std::vector<Entry> entries_;
  std::vector<Entry> draft_;
  std::vector<std::byte> bytes_;
};

}  // namespace nupi
