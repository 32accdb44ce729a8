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

void Ports::refresh_dirty() {
  for (const NameId id : dirty_) {
    Port& port = ports_[id];
    port.dirty = false;
    const std::uint64_t weight = pairs(id);
    if (const std::optional<double>& rate = extras_[port.extra].rate) {
      const double total = *rate * static_cast<double>(static_cast<std::int64_t>(weight));
      const State state = total > 0 ? State::Rated : State::Idle;
      if (state != port.state) move(id, state);
      if (state == State::Rated) rated_.set(port.slot, total);
    } else {
      const State state = weight > 1 ? State::Several : weight == 1 ? State::Single : State::Idle;
      if (state != port.state) move(id, state);
      if (state == State::Several) several_.set(port.slot, weight);
    }
  }
  dirty_.clear();
}

void Ports::move(NameId id, State state) {
  Port& port = ports_[id];
  if (port.state == State::Single) leave_single(port);
  if (port.state == State::Several) several_.remove(port.slot);
  if (port.state == State::Rated) rated_.remove(port.slot);
  if (state == State::Single) enter_single(id, port);
  if (state == State::Several) port.slot = several_.add(id);
  if (state == State::Rated) port.slot = rated_.add(id);
  port.state = state;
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
