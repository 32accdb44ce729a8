// Where offers wait, and the weights by which the scheduler picks among them.
//
// A port is a channel at one arity, and has the NameId of that channel. Its weight is its number of pairs.
// Silent steps and observed outputs are senders on ports where the environment is the one receiver.
// Nothing here depends on the numbers of names or frames, so collecting garbage never changes a run.
#pragma once

#include <optional>

#include "machine/frames.hpp"
#include "machine/random.hpp"
#include "machine/sum_tree.hpp"
#include "machine/weighted_set.hpp"

namespace nupi {

class Ports {
 public:
  // Equal processes that are counted instead of stored. They share one frame.
  struct Crowd {
    Party party;
    std::uint32_t size = 0;
  };
  // A party, and which of its crowd it is.
  struct Member {
    Party party;
    std::uint32_t number = 0;

    bool operator==(const Member&) const = default;
  };

  // Opening. A port is opened, with its arity, before its first offer.
  void cover(std::size_t name_extent) {
    if (name_extent > ports_.size()) ports_.resize(name_extent + kSpare);
  }
  // Whether an offer can be added with no more ado: the port is open at this arity, and is not observed.
  [[nodiscard]] bool accepts(NameId id, std::uint32_t arity) const {
    return id < ports_.size() && ports_[id].width == arity + 1;
  }
  [[nodiscard]] bool is_open(NameId id) const { return id < ports_.size() && ports_[id].width != 0; }
  void open(NameId id, std::uint32_t arity) { ports_[id].width = arity + 1; }
  [[nodiscard]] std::uint32_t arity(NameId id) const { return (ports_[id].width & ~kObserved) - 1; }
  void observe(NameId id) {
    ports_[id].width |= kObserved;
    ports_[id].queues[Receivers].standing = ports_[id].special = true;
  }
  void set_rate(NameId id, double rate) {
    extra(id).rate = rate;
    ports_[id].special = true;
  }
  // For a name that is gone.
  void close(NameId id) {
    Port& port = ports_[id];
    if ((port.queues[Senders].order | port.queues[Receivers].order | port.extra) != 0) release_parts(port);
    port = {};
  }

  // Offers. The commonest changes of weight are made at once, and the others wait for `refresh`.
  [[gnu::always_inline]] Offer add(NameId id, Side side, Party party) {
    Port& port = ports_[id];
    Queue& queue = port.queues[side];
    const Queue& other = port.queues[side ^ 1U];
    const std::uint32_t position = queue.size;
    if ((queue.order | position) == 0) [[likely]] {
      queue.first = party.frame;
      queue.branch = static_cast<std::uint16_t>(party.branch);
    } else {
      if (position >> queue.order != 0) [[unlikely]]
        widen(queue);
      spilled_.at<Party>(queue.first)[position] = party;
    }
    queue.size = position + 1;
    if (other.size == 1 && position == 0 && !port.special && port.state == State::Idle) {
      enter_single(id, port);
    } else if (other.size != 0 || other.standing) {
      reweigh(id, port);
    }
    return {id, position};
  }
  [[gnu::always_inline]] void remove(Frames& frames, Offer offer, Side side) {
    Port& port = ports_[offer.port];
    Queue& queue = port.queues[side];
    const Queue& other = port.queues[side ^ 1U];
    if (const std::uint32_t last = --queue.size; last != offer.position) {
      auto* const parties = spilled_.at<Party>(queue.first);
      parties[offer.position] = parties[last];
      frames.offer(parties[last]).position = offer.position;
    }
    if (port.state == State::Single && !port.special) {
      leave_single(port);
    } else if (other.size != 0 || other.standing) {
      reweigh(offer.port, port);
    }
  }
  // Pairs that cannot meet, because they are branches of one choice.
  void exclude(NameId id, std::int64_t pairs) {
    Extra& more = extra(id);
    Port& port = ports_[id];
    more.excluded += static_cast<std::uint64_t>(pairs);
    port.special =
        more.excluded != 0 || more.rate || port.queues[Senders].standing || port.queues[Receivers].standing;
    touch(id, port);
  }

  // Crowds. A queue has few of them, because it is searched through them in turn.
  [[nodiscard]] bool has_room_for_crowds(NameId id, Side side, std::uint32_t count) const;
  void add_crowd(Frames& frames, NameId id, Side side, Party party);
  [[gnu::always_inline]] void resize_crowd(Offer offer, Side side, std::int32_t change) {
    Port& port = ports_[offer.port];
    Extra& more = extras_[port.extra];
    more.crowds[side][offer.position].size += static_cast<std::uint32_t>(change);
    more.in_crowds[side] += static_cast<std::uint32_t>(change);
    if (port.dirty) return;
    if (const std::uint64_t weight = pairs(port, more); port.state == State::Rated && weight != 0) {
      rerate(port, more, weight);
    } else {
      touch(offer.port, port);
    }
  }

  // Brings the weights up to date.
  void refresh() {
    if (!dirty_.empty()) refresh_dirty();
  }

  // Picking.
  [[nodiscard]] std::uint64_t instant_steps() const { return single_.size() + several_.total(); }
  [[nodiscard]] double total_rate() const { return rated_.total(); }
  [[gnu::always_inline]] NameId pick_instant(Random& random) const {
    if (several_.total() != 0) {
      const std::uint64_t point = random.below(instant_steps());
      if (point >= single_.size()) return several_.pick(point - single_.size(), random);
      if (single_.size() < Random::kSteadyFrom) return single_[point];
    }
    return single_[random.steadily_below(single_.size())];
  }
  NameId pick_rated(Random& random) const { return rated_.find(random.unit() * total_rate()); }
  [[gnu::always_inline]] Member pick(NameId id, Side side, Random& random) const {
    const Queue& queue = ports_[id].queues[side];
    if (queue.order == 0 && !queue.standing) [[likely]]
      return {{queue.first, queue.branch}};
    if (!queue.standing) return {spilled_.at<Party>(queue.first)[random.below(queue.size)]};
    // Which member of a lone crowd it is matters only if the crowd can be on both sides.
    const Extra& more = extras_[ports_[id].extra];
    const std::uint32_t all = queue.size + more.in_crowds[side];
    if (more.crowds[side][0].size == all && more.excluded == 0) return {more.crowds[side][0].party};
    return member(id, side, static_cast<std::uint32_t>(random.below(all)));
  }

  // For a pick that is still some steps away. The port may have changed or closed by now.
  void prefetch(NameId id) const { __builtin_prefetch(&ports_[id]); }
  [[nodiscard]] const Party* foresee(NameId id, Side side, Random& random) const {
    const Queue& queue = ports_[id].queues[side];
    if (queue.order == 0 || queue.size == 0) return nullptr;
    return spilled_.at<Party>(queue.first) + random.below(queue.size);
  }
  [[nodiscard]] Frame only_frame(NameId id, Side side) const {
    const Queue& queue = ports_[id].queues[side];
    return queue.order == 0 ? queue.first : kNoFrame;
  }

  // Looking.
  [[nodiscard]] std::size_t extent() const { return ports_.size(); }
  [[nodiscard]] bool observed(NameId id) const { return (ports_[id].width & kObserved) != 0; }
  [[nodiscard]] std::optional<double> rate(NameId id) const { return extras_[ports_[id].extra].rate; }
  [[nodiscard]] bool enabled(NameId id) const { return ports_[id].state != State::Idle; }
  [[nodiscard]] bool in_use(NameId id) const {
    const Port& port = ports_[id];
    return port.queues[Senders].size + port.queues[Receivers].size > 0 || port.dirty || enabled(id);
  }
  // The processes on one side, crowds included.
  [[nodiscard]] std::uint32_t count(NameId id, Side side) const {
    const Port& port = ports_[id];
    return port.queues[side].size + (port.special ? extras_[port.extra].in_crowds[side] : 0);
  }
  [[nodiscard]] std::uint64_t pairs(NameId id) const { return pairs(ports_[id], extras_[ports_[id].extra]); }
  // Those that are stored come first, then each crowd's.
  [[nodiscard]] std::uint32_t stored(NameId id, Side side) const { return ports_[id].queues[side].size; }
  [[nodiscard, gnu::always_inline]] Member member(NameId id, Side side, std::uint32_t number) const {
    const Queue& queue = ports_[id].queues[side];
    if (number < queue.size)
      return {queue.order == 0 ? Party{queue.first, queue.branch} : spilled_.at<Party>(queue.first)[number]};
    number -= queue.size;
    const Crowd* crowd = extras_[ports_[id].extra].crowds[side].data();
    for (; number >= crowd->size; ++crowd) number -= crowd->size;
    return {crowd->party, number};
  }
  // Calls visit(party, copies) for each party on one side.
  template <class Visit>
  void for_each_party(NameId id, Side side, const Visit& visit) const {
    for (std::uint32_t i = 0; i < stored(id, side); ++i) visit(member(id, side, i).party, 1U);
    if (ports_[id].extra == 0) return;
    for (const Crowd& crowd : extras_[ports_[id].extra].crowds[side]) {
      if (crowd.size > 0) visit(crowd.party, crowd.size);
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
    return ports_.bytes() + spilled_.bytes_held() + extras_.bytes();
  }

 private:
  static constexpr std::uint32_t kObserved = 1U << 31U;  // In Port::width.
  static constexpr std::size_t kSpare = 64;
  static constexpr std::size_t kMaxCrowds = 6;

  // Most queues never hold two parties, so the first lives in the port itself.
  struct Queue {
    std::uint32_t size = 0;
    std::uint32_t first = 0;  // The one party's frame, or the array of parties.
    std::uint16_t branch = 0;
    std::uint8_t order = 0;  // If not 0, the array has room for 2^order.
    bool standing = false;   // The environment or a crowd is on this side too.
  };
  // Ports with one pair are the common case, and need only a flat list.
  enum class State : std::uint8_t { Idle, Single, Several, Rated };
  struct Port {
    std::array<Queue, 2> queues;
    std::uint32_t width = 0;  // The arity plus one, or 0 before it is opened.
    std::uint32_t slot = 0;   // In the collection for its state.
    std::uint32_t extra = 0;  // In extras_, or 0.
    State state = State::Idle;
    bool dirty = false;
    std::uint8_t group = 0;  // With `slot`, its place among those with several pairs.
    bool special = false;    // Its weight is not just the product of its queues' sizes.
  };
  struct Extra {
    std::optional<double> rate;
    std::uint64_t excluded = 0;
    std::array<std::uint32_t, 2> in_crowds{};
    std::array<std::array<Crowd, kMaxCrowds>, 2> crowds{};
  };

  void touch(NameId id, Port& port) {
    if (!std::exchange(port.dirty, true)) dirty_.push_back(id);
  }
  [[gnu::always_inline]] void reweigh(NameId id, Port& port) {
    const std::uint64_t weight = std::uint64_t{port.queues[Senders].size} * port.queues[Receivers].size;
    if (port.state == State::Several && !port.special && port.group == WeightedSet::group_of(weight)) {
      several_.reweigh({port.slot, port.group}, weight);
    } else {
      touch(id, port);
    }
  }
  static std::uint64_t pairs(const Port& port, const Extra& more) {
    const std::uint64_t senders = port.queues[Senders].size + more.in_crowds[Senders];
    return senders * (port.queues[Receivers].size + more.in_crowds[Receivers] + port.width / kObserved) -
           more.excluded;
  }
  [[gnu::always_inline]] void rerate(const Port& port, const Extra& more, std::uint64_t weight) {
    rated_.set(port.slot, *more.rate * static_cast<double>(static_cast<std::int64_t>(weight)));
  }
  void enter_single(NameId id, Port& port) {
    port.state = State::Single;
    port.slot = static_cast<std::uint32_t>(single_.size());
    single_.push_back(id);
  }
  void leave_single(Port& port) {
    const std::uint32_t slot = port.slot;
    const NameId last = single_.pop_back();
    single_[slot] = last;
    ports_[last].slot = slot;
    port.state = State::Idle;
  }
  void refresh_dirty();
  void leave(Port& port);
  Extra& extra(NameId id) {
    if (ports_[id].extra == 0) add_extra(id);
    return extras_[ports_[id].extra];
  }
  void release_parts(const Port& port);
  void add_extra(NameId id);
  void widen(Queue& queue);

  Buffer<Port> ports_;
  Buffer<Extra> extras_ = Buffer<Extra>(1);
  Buffer<std::uint32_t> unused_extras_;
  Arena spilled_;
  Buffer<NameId> dirty_;
  Buffer<NameId> single_;
  WeightedSet several_;
  SumTree<double> rated_;
};

}  // namespace nupi
