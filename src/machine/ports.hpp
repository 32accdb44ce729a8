// Where offers wait, and the weights by which the scheduler picks among them.
//
// A port's weight is its number of pairs. Silent steps are senders on an observed port, as outputs to the
// environment are. Nothing here depends on the numbers of names or frames, so collecting garbage never
// changes a run.
#pragma once

#include <optional>

#include "machine/port.hpp"
#include "machine/random.hpp"
#include "machine/sum_tree.hpp"
#include "machine/weighted_set.hpp"

namespace nupi {

// Equal processes that are counted instead of stored. They share one frame.
using CrowdId = std::uint32_t;

// The rate of a port's steps, taken together.
template <class Number>
struct MassAction {
  Number rate{};
  Number senders{};
  Number receivers{};
  Number excluded{};

  [[nodiscard]] Number propensity() const { return rate * (senders * receivers - excluded); }
};

class Ports {
 public:
  // A party, and which of its crowd it is.
  struct Member {
    Party party;
    std::uint32_t number = 0;
  };
  struct Pick {
    NameId port = kNone;
    SumTree::Slot slot = kNone;  // Of a rated port.
  };
  // How the crowds on a port change.
  struct Shift {
    NameId port;
    std::uint32_t extra;  // The port's, which saves waiting for it.
    std::array<std::int32_t, 2> members{};
    std::int32_t excluded = 0;
  };

  explicit Ports(std::size_t publics) : ports_(publics) {}

  // Opening. A port is opened, with its arity, before its first offer.
  void cover(std::size_t name_extent) {
    if (name_extent > ports_.size()) ports_.resize(name_extent + std::min(name_extent, kSpare));
  }
  // Whether an offer can be added with no more ado: a covered port is open at this arity, and is not
  // observed.
  [[nodiscard]] bool is_open_at(NameId id, std::uint32_t arity) const {
    return ports_[id].width == arity + 1;
  }
  [[nodiscard]] bool is_open(NameId id) const { return id < ports_.size() && ports_[id].width != 0; }
  void open(NameId id, std::uint32_t arity) {
    ports_[id].width = arity + 1;
    ports_.note(id);
  }
  [[nodiscard]] std::uint32_t arity(NameId id) const { return (ports_[id].width & ~Port::kObserved) - 1; }
  void observe(NameId id) {
    ports_[id].width |= Port::kObserved;
    ports_[id].queues[Receivers].size = 1;
  }
  void set_rate(NameId id, double rate) {
    extra(id).rate = rate;
    ports_[id].special = true;
  }
  // For a name that is gone.
  void close(NameId id) {
    Port& port = ports_[id];
    if (port.spilled(Senders) || port.spilled(Receivers) || port.extra != 0) release_parts(port);
    port = {};
  }

  // Offers. The commonest changes of weight are made at once, and the others wait for `refresh`.
  [[gnu::always_inline]] Offer add(NameId id, Side side, Party party) {
    Port& port = ports_[id];
    Port::Queue& queue = port.queues[side];
    const std::uint32_t position = queue.size;
    if (position == 0 && !port.spilled(side)) [[likely]] {
      queue.first = party.frame;
      port.forms[side] = static_cast<Port::Byte>(party.branch);
    } else {
      if (!port.spilled(side) || position == port.room(side)) [[unlikely]]
        widen(port, side);
      spilled_.at<Party>(queue.first)[position] = party;
    }
    queue.size = position + 1;
    const std::uint32_t others = port.queues[side ^ 1U].size;
    if (port.special) [[unlikely]] {
      touch(id, port);
    } else if (others == 1 && position == 0 && port.state == Port::kIdle) {
      enter_single(id, port);
    } else if (others != 0) {
      reweigh(id, port);
    }
    return {id, position};
  }
  [[gnu::always_inline]] void remove(Frames& frames, Offer offer, Side side) {
    Port& port = ports_[offer.port];
    Port::Queue& queue = port.queues[side];
    if (const std::uint32_t last = --queue.size; last != offer.position) {
      auto* const parties = spilled_.at<Party>(queue.first);
      parties[offer.position] = parties[last];
      frames.offer(parties[last]).position = offer.position;
    }
    if (port.special) [[unlikely]] {
      touch(offer.port, port);
    } else if (port.state == Port::kSingle) {
      leave_single(port);
    } else if (port.queues[side ^ 1U].size != 0) {
      reweigh(offer.port, port);
    }
  }
  // The frames on an enabled port, if it holds just the first branch of each. Else the second is kNoFrame.
  [[nodiscard, gnu::always_inline]] std::array<Frame, 2> lone_pair(NameId id) const {
    const Port& port = ports_[id];
    if (std::bit_cast<std::uint16_t>(port.forms) != 0 || port.special) return {kNoFrame, kNoFrame};
    return {port.queues[Senders].first, port.queues[Receivers].first};
  }
  // What removing both of those comes to.
  [[gnu::always_inline]] void remove_lone_pair(NameId id) {
    Port& port = ports_[id];
    port.queues[Senders].size = port.queues[Receivers].size = 0;
    leave_single(port);
  }
  // Pairs that cannot meet, because they are branches of one choice.
  void exclude(NameId id, std::int64_t pairs) {
    Extra& more = extra(id);
    Port& port = ports_[id];
    more.excluded += static_cast<std::uint64_t>(pairs);
    port.special = more.excluded != 0 || more.rate >= 0 || more.seats != 0;
    touch(id, port);
  }

  // Crowds. A queue has few of them, because it is searched through them in turn.
  [[nodiscard]] bool has_room_for_crowds(NameId id, Side side, std::uint32_t count) const;
  CrowdId add_crowd();
  void seat_crowd(Frames& frames, CrowdId crowd, NameId id, Side side, Party party);
  [[nodiscard]] std::uint32_t crowd_size(CrowdId crowd) const { return crowd_sizes_[crowd]; }
  // The caller also tells each port where the crowd has a seat.
  void resize_crowd(CrowdId crowd, std::int32_t change) {
    crowd_sizes_[crowd] += static_cast<std::uint32_t>(change);
    if (static_cast<std::int32_t>(crowd_sizes_[crowd]) > kLargestCrowd) [[unlikely]]
      fail_for_population();
  }
  void resize_seat(NameId id, Side side, std::int32_t change) {
    extras_[ports_[id].extra].in_crowds[side] += static_cast<std::uint32_t>(change);
    touch(id, ports_[id]);
  }
  // A rated port with crowds keeps its slot for good, so shifts give one result in any order, and need no
  // `refresh`.
  [[nodiscard]] bool keeps_slot(NameId id) const {
    return ports_[id].state == Port::kRated && extras_[ports_[id].extra].seats != 0;
  }
  [[nodiscard]] Shift no_shift(NameId id) const { return {id, ports_[id].extra}; }
  [[gnu::always_inline]] void apply(const Shift& shift, std::int32_t times) {
    const Port& port = ports_[shift.port];
    Extra& more = extras_[shift.extra];
    more.in_crowds[Senders] += static_cast<std::uint32_t>(shift.members[Senders] * times);
    more.in_crowds[Receivers] += static_cast<std::uint32_t>(shift.members[Receivers] * times);
    more.excluded += static_cast<std::uint64_t>(std::int64_t{shift.excluded} * times);
    rerate(port, more);
  }
  // Whether all of a port's steps are between the same two crowds, or of one crowd with the environment.
  [[nodiscard]] bool has_one_kind_of_step(NameId id) const {
    const Port& port = ports_[id];
    return (port.queues[Senders].size | port.stored(Receivers)) == 0 && !extras_[port.extra].shares_side;
  }

  // The rated ports, by their slots.
  [[nodiscard]] std::size_t rated_slots() const { return rated_.slots(); }
  [[nodiscard]] Pick rated_at(SumTree::Slot slot) const {
    return rated_.holds(slot) ? Pick{rated_.item(slot), slot} : Pick();
  }
  [[nodiscard]] SumTree::Slot slot(NameId rated) const { return ports_[rated].slot; }
  [[nodiscard]] MassAction<double> mass_action(NameId id) const {
    return mass_action(ports_[id], extras_[ports_[id].extra]);
  }

  // Brings the weights up to date.
  void refresh() {
    if (!dirty_.empty()) refresh_dirty();
  }

  // Picking.
  [[nodiscard]] std::uint64_t instant_steps() const { return single_.size() + several_.total(); }
  [[nodiscard]] double total_rate() const { return rated_.total(); }
  [[nodiscard]] NameId only_instant() const { return single_[0]; }
  [[gnu::always_inline]] NameId pick_instant(Random& random) const {
    if (several_.total() != 0) {
      const std::uint64_t point = random.below(instant_steps());
      if (point >= single_.size()) return several_.pick(point - single_.size(), random);
      if (single_.size() < Random::kSteadyFrom) return single_[point];
    }
    return single_[random.steadily_below(single_.size())];
  }
  [[gnu::always_inline]] Pick pick_rated(Random& random) const {
    const SumTree::Slot slot = rated_.find(random.unit() * total_rate());
    return {rated_.item(slot), slot};
  }
  [[gnu::always_inline]] Member pick(NameId id, Side side, Random& random) const {
    const Port& port = ports_[id];
    const Port::Queue& queue = port.queues[side];
    if (port.special) [[unlikely]]
      return member(id, side, static_cast<std::uint32_t>(random.below(count(id, side))));
    if (!port.spilled(side)) return {{queue.first, port.forms[side]}};
    return {spilled_.at<Party>(queue.first)[random.below(queue.size)]};
  }

  // For a pick that is still some steps away. The port may have changed or closed by now.
  void prefetch_pick(Random random) const;
  void prefetch_port(NameId id) const {
    fetch_early(&ports_[id]);
    fetch_early(&ports_[id].state);
  }
  // The party that the pick takes from a long queue, and the last, which fills its place.
  [[nodiscard]] std::array<const Party*, 2> foresee(NameId id, Side side, Random& random) const {
    const Port::Queue& queue = ports_[id].queues[side];
    if (!ports_[id].spilled(side) || queue.size == 0) return {};
    const auto* const parties = spilled_.at<Party>(queue.first);
    return {parties + random.below(queue.size), parties + queue.size - 1};
  }
  [[nodiscard]] Frame only_frame(NameId id, Side side) const {
    return ports_[id].spilled(side) ? kNoFrame : ports_[id].queues[side].first;
  }

  // Looking.
  [[nodiscard]] std::size_t extent() const { return ports_.size(); }
  [[nodiscard]] bool observed(NameId id) const { return ports_[id].observed(); }
  [[nodiscard]] std::optional<double> rate(NameId id) const {
    const double rate = extras_[ports_[id].extra].rate;
    return rate >= 0 ? std::optional(rate) : std::nullopt;
  }
  [[nodiscard]] bool enabled(NameId id) const {
    return ports_[id].state == Port::kRated ? pairs(id) != 0 : ports_[id].state != Port::kIdle;
  }
  [[nodiscard]] bool in_use(NameId id) const {
    const Port& port = ports_[id];
    return (port.stored(Senders) | port.stored(Receivers) | port.state) != 0 || port.dirty;
  }
  // The processes on one side, crowds included.
  [[nodiscard]] std::uint32_t count(NameId id, Side side) const {
    return stored(id, side) + extras_[ports_[id].extra].in_crowds[side];
  }
  [[nodiscard]] std::uint64_t pairs(NameId id) const { return pairs(ports_[id], extras_[ports_[id].extra]); }
  // Those that are stored come first, then each crowd's.
  [[nodiscard]] std::uint32_t stored(NameId id, Side side) const { return ports_[id].stored(side); }
  [[nodiscard, gnu::always_inline]] Member member(NameId id, Side side, std::uint32_t number) const {
    const Port& port = ports_[id];
    const Port::Queue& queue = port.queues[side];
    if (number >= queue.size) return crowd_member(port, side, number - queue.size);
    return {port.spilled(side) ? spilled_.at<Party>(queue.first)[number]
                               : Party{queue.first, port.forms[side]}};
  }
  // Calls visit(id) for each port that may be open, in no set order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    ports_.for_each_changed(visit);
  }
  // Calls visit(party, copies) for each party on one side.
  template <class Visit>
  void for_each_party(NameId id, Side side, const Visit& visit) const {
    for (std::uint32_t i = 0; i < stored(id, side); ++i) visit(member(id, side, i).party, 1U);
    if (!ports_[id].special || extras_[ports_[id].extra].seats == 0) return;
    for (const Seat& seat : seats_[extras_[ports_[id].extra].seats][side]) {
      if (crowd_sizes_[seat.crowd] > 0) visit(seat.party, crowd_sizes_[seat.crowd]);
    }
  }
  template <class Visit>
  void for_each_instant(const Visit& visit) const {
    for (const NameId id : single_) visit(id);
    several_.for_each(visit);
  }
  template <class Visit>
  void for_each_rated(const Visit& visit) const {
    rated_.for_each(visit);
  }

  [[nodiscard]] std::size_t bytes_in_use(std::size_t names) const {
    return names * sizeof(Port) + spilled_.bytes_in_use();
  }
  [[nodiscard]] std::size_t bytes_held() const {
    return ports_.bytes() + spilled_.bytes_held() + extras_.bytes() + seats_.bytes();
  }

 private:
  static constexpr std::size_t kSpare = 64;
  static constexpr std::size_t kMaxCrowds = 6;
  static constexpr std::int32_t kLargestCrowd = 500'000'000;  // Keeps the counts of a port in range.

  // One branch of a crowd. Crowd 0 is always empty.
  struct Seat {
    Party party;
    CrowdId crowd = 0;
  };
  using Seats = std::array<std::array<Seat, kMaxCrowds>, 2>;
  // What few ports need.
  struct Extra {
    double rate = -1;  // Negative if there is none.
    std::uint64_t excluded = 0;
    std::array<std::uint32_t, 2> in_crowds{};
    std::uint32_t seats = 0;   // In seats_, or 0.
    bool shares_side = false;  // Two crowds have seats on one side.
  };

  [[gnu::always_inline]] void touch(NameId id, Port& port) {
    if (port.dirty) return;
    port.dirty = true;
    dirty_.push_back(id);
  }
  [[gnu::always_inline]] void reweigh(NameId id, Port& port) {
    const std::uint64_t weight = std::uint64_t{port.queues[Senders].size} * port.queues[Receivers].size;
    if (const unsigned group = port.state - Port::kSeveral; WeightedSet::holds(group, weight)) {
      several_.reweigh({port.slot, group}, weight);
    } else {
      touch(id, port);
    }
  }
  static std::uint64_t pairs(const Port& port, const Extra& more) {
    const std::uint64_t senders = port.queues[Senders].size + more.in_crowds[Senders];
    return senders * (port.queues[Receivers].size + more.in_crowds[Receivers]) - more.excluded;
  }
  [[gnu::always_inline]] void rerate(const Port& port, const Extra& more) {
    rated_.set(port.slot, mass_action(port, more).propensity());
  }
  static MassAction<double> mass_action(const Port& port, const Extra& more) {
    const auto on = [&](Side side) -> double { return port.queues[side].size + more.in_crowds[side]; };
    return {more.rate, on(Senders), on(Receivers),
            static_cast<double>(static_cast<std::int64_t>(more.excluded))};
  }
  [[gnu::always_inline]] void enter_single(NameId id, Port& port) {
    port.state = Port::kSingle;
    port.slot = static_cast<std::uint32_t>(single_.size());
    single_.push_back(id);
  }
  [[gnu::always_inline]] void leave_single(Port& port) {
    const std::uint32_t slot = port.slot;
    const NameId last = single_.pop_back();
    single_[slot] = last;
    ports_[last].slot = slot;
    port.state = Port::kIdle;
  }
  void refresh_dirty();
  void leave(Port& port);
  Extra& extra(NameId id) {
    if (ports_[id].extra == 0) add_extra(id);
    return extras_[ports_[id].extra];
  }
  [[nodiscard]] Member crowd_member(const Port& port, Side side, std::uint32_t number) const;
  void release_parts(const Port& port);
  void add_extra(NameId id);
  [[gnu::cold]] void widen(Port& port, Side side);
  [[noreturn]] static void fail_for_population();

  SparseBuffer<Port> ports_;
  Buffer<Extra> extras_ = Buffer<Extra>(1);
  Buffer<std::uint32_t> unused_extras_;
  Buffer<Seats> seats_;
  Buffer<std::uint32_t> crowd_sizes_;
  Arena spilled_;
  Buffer<NameId> dirty_;
  Buffer<NameId> single_;
  WeightedSet several_;
  SumTree rated_;
};

}  // namespace nupi
