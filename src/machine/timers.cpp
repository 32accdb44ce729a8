#include "machine/timers.hpp"

namespace nupi {

void Timers::add(Frames& frames, Timer timer) {
  heap_.push_back(timer);
  settle(frames, heap_.size() - 1, timer);
}

void Timers::remove(Frames& frames, std::uint32_t position) {
  const Timer last = heap_.pop_back();
  if (position < heap_.size()) settle(frames, position, last);
}

// Moves the hole at `position` up or down to where the timer belongs.
void Timers::settle(Frames& frames, std::size_t position, Timer timer) {
  constexpr std::size_t kWidth = 4;
  const auto fill = [&](const Timer& with) {
    heap_[position] = with;
    frames.offer(with.party) = {Offer::kTimer, static_cast<std::uint32_t>(position)};
  };
  while (position > 0 && timer.deadline < heap_[(position - 1) / kWidth].deadline) {
    fill(heap_[(position - 1) / kWidth]);
    position = (position - 1) / kWidth;
  }
  for (std::size_t first = kWidth * position + 1; first < heap_.size(); first = kWidth * position + 1) {
    const Timer* earliest = std::ranges::min_element(
        heap_.begin() + first, heap_.begin() + std::min(first + kWidth, heap_.size()), {}, &Timer::deadline);
    if (earliest->deadline >= timer.deadline) break;
    fill(*earliest);
    position = static_cast<std::size_t>(earliest - heap_.begin());
  }
  fill(timer);
}

}  // namespace nupi
