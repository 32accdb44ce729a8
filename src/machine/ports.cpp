#include "machine/ports.hpp"

namespace nupi {

void Ports::close(NameId id) {
  Port& port = ports_[id];
  for (const Queue& queue : port.queues) {
    if (queue.order != 0) spilled_.release(queue.first, 1U << queue.order);
  }
  if (port.extra != 0) unused_extras_.push_back(port.extra);
  port = {};
}

void Ports::add_extra(NameId id) {
  if (unused_extras_.empty()) {
    unused_extras_.push_back(static_cast<std::uint32_t>(extras_.size()));
    extras_.extend(1);
  }
  ports_[id].extra = unused_extras_.pop_back();
  extras_[ports_[id].extra] = {};
}

void Ports::widen(Queue& queue) {
  constexpr std::uint8_t kLargestOrder = 30;  // Keeps each count, and so each product of two, in range.
  if (queue.order == kLargestOrder) throw std::bad_alloc();
  const auto order = static_cast<std::uint8_t>(queue.order == 0 ? 2 : queue.order + 1);
  const Arena::Handle parties = spilled_.allocate(1U << order);
  if (queue.order == 0) {
    *spilled_.at<Party>(parties) = {queue.first, queue.branch};
  } else {
    std::copy_n(spilled_.at<Party>(queue.first), queue.size, spilled_.at<Party>(parties));
    spilled_.release(queue.first, 1U << queue.order);
  }
  queue.first = parties;
  queue.order = order;
}

bool Ports::has_room_for_crowds(NameId id, Side side, std::uint32_t count) const {
  return count <= kMaxCrowds &&
         extras_[ports_[id].extra].crowds[side][kMaxCrowds - count].party.frame == kNoFrame;
}

void Ports::add_crowd(Frames& frames, NameId id, Side side, Party party) {
  auto& crowds = extra(id).crowds[side];
  std::uint32_t position = 0;
  while (crowds[position].party.frame != kNoFrame) ++position;
  crowds[position].party = party;
  frames.offer(party) = {id, position};
  ports_[id].queues[side].standing = true;
}

}  // namespace nupi
