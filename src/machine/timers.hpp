// The timers that are not yet due, earliest first: a 4-ary heap from which any entry can be taken out.
#pragma once

#include "machine/frames.hpp"
#include "machine/time.hpp"

namespace nupi {

class Timers {
 public:
  struct Timer {
    Time deadline;
    Party party;
  };

  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] const Timer& first() const { return heap_[0]; }
  // By the position in a timer's Offer.
  [[nodiscard]] std::span<const Timer> all() const { return {heap_.begin(), heap_.end()}; }

  void add(Frames& frames, Time deadline, Party party);
  void remove(Frames& frames, std::uint32_t position);

 private:
  void settle(Frames& frames, std::size_t position, Time deadline, Party party);

  Buffer<Timer> heap_;
};

}  // namespace nupi
