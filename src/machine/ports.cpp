#include "machine/ports.hpp"

namespace nupi {

void Ports::release_parts(const Port& port) {
  for (const Side side : {Senders, Receivers}) {
    if (port.spilled(side)) spilled_.release(port.queues[side].first, port.room(side));
  }
  if (port.extra != 0) unused_extras_.push_back(port.extra);
}

[[gnu::always_inline]] inline void Ports::leave(Port& port) {
  if (port.state == Port::kSingle) leave_single(port);
  if (port.state == Port::kRated) rated_.remove(port.slot);
  if (port.state >= Port::kSeveral)
    ports_[several_.remove({port.slot, static_cast<unsigned>(port.state - Port::kSeveral)})].slot = port.slot;
  port.state = Port::kIdle;
}

void Ports::refresh_dirty() {
  for (const NameId id : dirty_) {
    Port& port = ports_[id];
    port.dirty = false;
    const Extra& more = extras_[port.extra];
    const std::uint64_t weight = pairs(port, more);
    if (more.rate > 0 && (weight != 0 || more.seats != 0)) {
      if (std::exchange(port.state, Port::kRated) != Port::kRated) port.slot = rated_.add(id);
      rerate(port, more);
    } else if (weight == 0 || more.rate == 0) {
      leave(port);
    } else if (weight == 1) {
      if (port.state == Port::kSingle) continue;
      leave(port);
      enter_single(id, port);
    } else if (const unsigned group = WeightedSet::group_of(weight); port.state == Port::kSeveral + group) {
      several_.reweigh({port.slot, group}, weight);
    } else {
      leave(port);
      port.slot = several_.add(id, weight).slot;
      port.state = static_cast<Port::Byte>(Port::kSeveral + group);
    }
  }
  dirty_.clear();
}

void Ports::prefetch_pick(Random random) const {
  if (several_.total() != 0) {
    const std::uint64_t point = random.below(instant_steps());
    if (point >= single_.size()) {
      several_.prefetch(point - single_.size(), random);
      return;
    }
  }
  fetch_early(&single_[random.steadily_below(single_.size())]);
}

void Ports::add_extra(NameId id) {
  if (unused_extras_.empty()) {
    unused_extras_.push_back(static_cast<std::uint32_t>(extras_.size()));
    extras_.extend(1);
  }
  ports_[id].extra = unused_extras_.pop_back();
  extras_[ports_[id].extra] = {};
}

void Ports::widen(Port& port, Side side) {
  constexpr unsigned kFirstOrder = 2;
  constexpr std::uint32_t kMostRoom = 1U << 30U;  // Keeps each count, and so each product of two, in range.
  Port::Queue& queue = port.queues[side];
  if (!port.spilled(side)) {
    const Party only{queue.first, port.forms[side]};
    queue.first = spilled_.allocate(1U << kFirstOrder);
    *spilled_.at<Party>(queue.first) = only;
    port.forms[side] = Port::kSpilled + kFirstOrder;
    return;
  }
  if (port.room(side) == kMostRoom) throw std::bad_alloc();
  const Arena::Handle parties = spilled_.allocate(2 * port.room(side));
  std::copy_n(spilled_.at<Party>(queue.first), queue.size, spilled_.at<Party>(parties));
  spilled_.release(std::exchange(queue.first, parties), port.room(side));
  ++port.forms[side];
}

bool Ports::has_room_for_crowds(NameId id, Side side, std::uint32_t count) const {
  const std::uint32_t seats = extras_[ports_[id].extra].seats;
  return count <= kMaxCrowds && (seats == 0 || seats_[seats][side][kMaxCrowds - count].crowd == 0);
}

CrowdId Ports::add_crowd() {
  if (crowd_sizes_.empty()) {
    crowd_sizes_.push_back(0);
    seats_.extend(1);
  }
  crowd_sizes_.push_back(0);
  return static_cast<CrowdId>(crowd_sizes_.size() - 1);
}

void Ports::seat_crowd(Frames& frames, CrowdId crowd, NameId id, Side side, Party party) {
  Extra& more = extra(id);
  if (more.seats == 0) {
    more.seats = static_cast<std::uint32_t>(seats_.size());
    seats_.push_back({});
  }
  auto& seats = seats_[more.seats][side];
  std::uint32_t position = 0;
  while (seats[position].crowd != 0) ++position;
  seats[position] = {party, crowd};
  more.shares_side |= position > 0;
  frames.offer(party) = {id, position};
  ports_[id].special = true;
}

Ports::Member Ports::crowd_member(const Port& port, Side side, std::uint32_t number) const {
  const Seat* seat = seats_[extras_[port.extra].seats][side].data();
  for (; number >= crowd_sizes_[seat->crowd]; ++seat) number -= crowd_sizes_[seat->crowd];
  return {seat->party, number};
}

void Ports::fail_for_population() {
  throw ValueError("population-limit", "more than 500 million processes wait at one place", Fault::Limit);
}

}  // namespace nupi
