#include "space/states/state_table.hpp"

namespace nupi {
namespace {

// How many lookups ahead memory is prefetched.
constexpr std::size_t kAhead = 16;

constexpr std::size_t room_in(std::size_t slots) { return slots / 4 * 3; }

std::size_t words_in(State state) { return state.rest() != 0 ? 4 : state.code >> 64U != 0 ? 3 : 2; }

void write_state(const Block& block, std::size_t width, StateId id, State state) {
  std::uint32_t* const words = block.as<std::uint32_t>() + id * width;
  words[0] = static_cast<std::uint32_t>(state.code);
  words[1] = static_cast<std::uint32_t>(state.code >> 32U);
  if (width > 2) words[2] = static_cast<std::uint32_t>(state.code >> 64U);
  if (width > 3) words[3] = state.rest();
}

}  // namespace

template <class Accept>
StateId StateTable::probe(std::uint64_t hash, const Accept& accept) const {
  const std::uint32_t tag = tag_of(hash);
  for (std::uint64_t place = hash;; ++place) {
    const std::uint32_t entry = slot(place).load(std::memory_order_acquire);
    if (entry == 0) return kNone;
    if ((entry ^ tag) <= mask_ && accept((entry ^ tag) - 1)) return (entry ^ tag) - 1;
  }
}

StateId StateTable::find(State state, std::uint64_t hash) const {
  return probe(hash, [&](StateId id) { return (*this)[id] == state; });
}

void StateTable::read(StateId first, StateId last, std::vector<State>& states) const {
  const std::shared_lock lock(layout_mutex_);
  states.clear();
  for (StateId id = first; id < last; ++id) states.push_back((*this)[id]);
}

// A lookup misses the cache at its slot and again at its state, so it goes in three stages.
void StateTable::find_all(std::span<const Successor> sought, std::vector<StateId>& ids) const {
  const std::size_t count = sought.size();
  ids.resize(count);
  std::array<std::uint64_t, kAhead> hashes{};
  const std::shared_lock lock(layout_mutex_);
  for (std::size_t i = 0; i < count + 2 * kAhead; ++i) {
    std::uint64_t& hash = hashes[i % kAhead];
    if (const std::size_t at = i - kAhead; at < count) {
      ids[at] = probe(hash, [](StateId /*id*/) { return true; });
      if (ids[at] != kNone) __builtin_prefetch(states_->as<std::uint32_t>() + ids[at] * width_);
    }
    if (i < count) __builtin_prefetch(&slot(hash = sought[i].state.hash()));
    if (const std::size_t at = i - 2 * kAhead; at < count && ids[at] != kNone) {
      if ((*this)[ids[at]] != sought[at].state) ids[at] = find(sought[at].state);
    }
  }
}

void StateTable::add_missing(std::span<const Successor> sought, std::span<StateId> ids,
                             const std::function<void(std::size_t)>& added) {
  thread_local std::vector<std::size_t> missing;
  missing.resize(ids.size() + 1);
  std::size_t count = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    missing[count] = i;
    count += ids[i] == kNone ? 1 : 0;
  }
  if (count == 0) return;

  // To sleep on the lock would take longer than it is held, unless the table is growing.
  constexpr int kTries = 2000;
  std::unique_lock lock(adding_mutex_, std::defer_lock);
  for (int tries = 0; !lock.try_lock();) {
    if (++tries < kTries) continue;
    lock.lock();
    break;
  }
  for (const std::size_t i : std::span(missing).first(count)) {
    const State state = sought[i].state;
    const std::uint64_t hash = state.hash();
    if (ids[i] = find(state, hash); ids[i] != kNone) continue;
    make_room(state);
    ids[i] = size();
    write_state(*states_, width_, ids[i], state);
    enter(ids[i], hash);
    size_.store(ids[i] + 1, std::memory_order_relaxed);
    if (added) added(i);
  }
  bytes_.store(slots_->bytes() + size() * width_ * sizeof(std::uint32_t), std::memory_order_relaxed);
}

void StateTable::enter(StateId id, std::uint64_t hash) {
  std::uint64_t place = hash;
  while (slot(place).load(std::memory_order_relaxed) != 0) ++place;
  slot(place).store(tag_of(hash) | (id + 1), std::memory_order_release);
}

void StateTable::make_room(State state) {
  const std::size_t slots = std::size_t{mask_} + 1;
  const bool full = size() == room_in(slots);
  if (!full && words_in(state) <= width_) [[likely]]
    return;
  if (full && mask_ == UINT32_MAX) throw std::bad_alloc();
  const std::scoped_lock lock(layout_mutex_);
  rebuild(full ? 2 * slots : slots, std::max(width_, words_in(state)));
}

// A block takes up memory only where it has been written, and the old ones are given back on the way.
void StateTable::rebuild(std::size_t slots, std::size_t width) {
  constexpr StateId kPiece = 1U << 18U;
  auto states = std::make_unique<Block>(room_in(slots) * width * sizeof(std::uint32_t));
  slots_ = std::make_unique<Block>(slots * sizeof(std::uint32_t));
  mask_ = static_cast<std::uint32_t>(slots - 1);
  const StateId count = size();
  std::array<std::uint64_t, kAhead> hashes{};
  for (StateId id = 0; id < count + kAhead; ++id) {
    std::uint64_t& hash = hashes[id % kAhead];
    if (id >= kAhead) enter(id - kAhead, hash);
    if (id >= count) continue;
    const State state = (*this)[id];
    write_state(*states, width, id, state);
    __builtin_prefetch(&slot(hash = state.hash()), 1);
    if (id % kPiece == kPiece - 1) states_->discard(id * width_ * sizeof(std::uint32_t));
  }
  states_ = std::move(states);
  width_ = width;
}

}  // namespace nupi
