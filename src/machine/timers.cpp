#include "machine/timers.hpp"

namespace nupi {
namespace {

constexpr std::size_t kWidth = 4;

// The earliest of the siblings from `first` on. Near the top, which is in the cache, they are compared
// without branches. Further down it is better to let the processor guess, and so fetch the next level early.
std::size_t earliest_sibling(std::span<const Timers::Timer> heap, std::size_t first) {
  constexpr std::size_t kCached = 1024;
  if (first + kWidth <= std::min(heap.size(), kCached)) {
    const auto earlier = [&](std::size_t a, std::size_t b) {
      return a + (b - a) * static_cast<std::size_t>(heap[b].deadline.precedes(heap[a].deadline));
    };
    return earlier(earlier(first, first + 1), earlier(first + 2, first + 3));
  }
  const auto siblings = heap.subspan(first, std::min(kWidth, heap.size() - first));
  return first + static_cast<std::size_t>(std::ranges::min_element(siblings, {}, &Timers::Timer::deadline) -
                                          siblings.begin());
}

}  // namespace

void Timers::add(Frames& frames, Time deadline, Party party) {
  heap_.extend(1);
  settle(frames, heap_.size() - 1, deadline, party);
}

void Timers::remove(Frames& frames, std::uint32_t position) {
  const Timer last = heap_.pop_back();
  if (position < heap_.size()) settle(frames, position, last.deadline, last.party);
}

// Moves the hole at `position` up or down to where the timer belongs. That comes apart, to be passed in
// registers.
void Timers::settle(Frames& frames, std::size_t position, Time deadline, Party party) {
  const auto fill = [&](const Timer& with) {
    heap_[position] = with;
    frames.offer(with.party) = {Offer::kTimer, static_cast<std::uint32_t>(position)};
  };
  while (position > 0 && deadline.precedes(heap_[(position - 1) / kWidth].deadline)) {
    fill(heap_[(position - 1) / kWidth]);
    position = (position - 1) / kWidth;
  }
  while (kWidth * position + 1 < heap_.size()) {
    const std::size_t earliest = earliest_sibling(all(), kWidth * position + 1);
    if (!heap_[earliest].deadline.precedes(deadline)) break;
    fill(heap_[earliest]);
    position = earliest;
  }
  fill({deadline, party});
}

}  // namespace nupi
