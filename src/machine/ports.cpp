#include "machine/ports.hpp"

namespace nupi {

void Ports::release_parts(const Port& port) {
  for (const Queue& queue : port.queues) {
    if (queue.order != 0) spilled_.release(queue.first, 1U << queue.order);
  }
  if (port.extra != 0) unused_extras_.push_back(port.extra);
}

[[gnu::always_inline]] inline void Ports::leave(Port& port) {
  if (port.state == State::Single) leave_single(port);
  if (port.state == State::Several) ports_[several_.remove({port.slot, port.group})].slot = port.slot;
  if (port.state == State::Rated) rated_.remove(port.slot);
  port.state = State::Idle;
}

void Ports::refresh_dirty() {
  for (const NameId id : dirty_) {
    Port& port = ports_[id];
    port.dirty = false;
    const std::uint64_t weight = pairs(id);
    const std::optional<double>& rate = extras_[port.extra].rate;
    if (port.state == State::Rated && weight != 0) {
      rerate(port, extras_[port.extra], weight);
    } else if (weight == 0 || rate == 0) {
      leave(port);
    } else if (rate) {
      port.state = State::Rated;
      port.slot = rated_.add(id);
      rerate(port, extras_[port.extra], weight);
    } else if (weight == 1) {
      if (port.state == State::Single) continue;
      leave(port);
      enter_single(id, port);
    } else if (port.state == State::Several && port.group == WeightedSet::group_of(weight)) {
      several_.reweigh({port.slot, port.group}, weight);
    } else {
      leave(port);
      const auto [slot, group] = several_.add(id, weight);
      port.slot = slot;
      port.group = group;
      port.state = State::Several;
    }
  }
  dirty_.clear();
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
  ports_[id].queues[side].standing = ports_[id].special = true;
}

}  // namespace nupi
