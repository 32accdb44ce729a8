// A long list is a window on a store, which it may share with others. So taking items off either end, or
// adding them at an end that no other list has passed, costs only as much as those items. Where another list
// has passed, as when a stack is popped and pushed, the new list is in two parts: the old one and the few
// items. Taking those off gives the old one back.
//
// Such a list is looked up by a hash that can be updated: the sum of each item's own hash times a power of
// kBase, modulo 2^64. Its items are read only to confirm a match in another place.
#include <cstring>

#include "program/heap.hpp"

namespace nupi {
namespace {

constexpr std::size_t kLeastInParts = 256;  // Items. Fewer are quicker to copy.

constexpr std::uint64_t kBase = 0xD6E8FEB86659FD95ULL;

// By Newton's method, which doubles the bits that are right.
constexpr std::uint64_t kInverseBase = [] {
  std::uint64_t inverse = kBase;
  while (kBase * inverse != 1) inverse *= 2 - kBase * inverse;
  return inverse;
}();

// The powers of one base, for any length of a list: a factor for each byte of the exponent.
class Powers {
 public:
  constexpr explicit Powers(std::uint64_t base) {
    for (auto& factors : factors_) {
      std::uint64_t power = 1;
      for (std::uint64_t& factor : factors) factor = std::exchange(power, power * base);
      base = power;
    }
  }
  std::uint64_t operator[](std::size_t exponent) const {
    std::uint64_t power = 1;
    for (std::size_t i = 0; i < factors_.size(); ++i) power *= factors_[i][exponent >> (8 * i) & 0xFFU];
    return power;
  }

 private:
  std::array<std::array<std::uint64_t, 256>, 4> factors_{};
};
constexpr Powers kPowers(kBase);
constexpr Powers kInversePowers(kInverseBase);

std::uint64_t rolling_hash(std::span<const Value> items) {
  std::uint64_t hash = 0;
  std::uint64_t weight = 1;
  for (const Value item : items) {
    const std::uint64_t mixed = (item.bits() + 1) * 0x9E3779B97F4A7C15ULL;
    hash += (mixed ^ mixed >> 32U) * weight;
    weight *= kBase;
  }
  return hash;
}

}  // namespace

Value Heap::slice(Value whole, std::size_t first, std::size_t count, int depth) {
  while (count < length(whole) && !is_flat(whole) && depth < kDeepestWalk) {
    const auto [left, right] = parts(whole);
    if (first + count <= length(left)) {
      whole = left;
    } else if (first >= length(left)) {
      first -= length(left);
      whole = right;
    } else {
      const Value front = slice(left, first, length(left) - first, depth + 1);
      return join(front, slice(right, 0, count - length(front), depth + 1));
    }
    ++depth;
  }
  if (count == length(whole)) return whole;
  // A small part of a store must not keep the rest.
  constexpr std::size_t kLeastShare = 8;
  if (count < kLongList || !is_flat(whole) || count * kLeastShare < store_of(whole).words)
    return copy_of(items(whole).subspan(first, count), {});
  return slice_window(whole, first, count);
}

Value Heap::slice_window(Value whole, std::size_t first, std::size_t count) {
  const std::span<const Value> front = items(whole).first(first);
  const std::span<const Value> back = items(whole).subspan(first + count);
  Window part = window(whole.id());
  part.hash -= rolling_hash(front) + rolling_hash(back) * kPowers[first + count];
  part.hash *= kInversePowers[first];
  const std::size_t begin = header(whole.id()).link + first;
  std::uint64_t newest = serial(whole);
  if (newest != 0 && std::max(newest_in(front), newest_in(back)) == newest)
    newest = newest_between(begin, begin + count, count);
  return window_list(part, begin, count, newest);
}

Value Heap::join(Value left, Value right) {
  if (length(left) == 0 || length(right) == 0) return length(left) == 0 ? right : left;
  const std::size_t count = length(left) + length(right);
  check_length(count);
  const bool appends = length(left) >= length(right);
  const Value longer = appends ? left : right;
  if (length(longer) < kLongList) return copy_of(items(left), items(right));

  const std::span<const Value> added = items(appends ? right : left);
  Window joined = window(longer.id());
  joined.hash = appends ? joined.hash + rolling_hash(added) * kPowers[length(left)]
                        : rolling_hash(added) + joined.hash * kPowers[length(left)];
  const std::uint64_t newest = std::max(serial(left), serial(right));
  bool taken = !is_flat(longer);  // The place where the items belong holds others.
  if (!taken) {
    const std::int64_t link = header(longer.id()).link;
    const std::int64_t place =
        appends ? link + static_cast<std::int64_t>(length(left)) : link - std::ssize(added);
    const Store& old = store(joined.store_or_left);
    const std::int64_t from = std::max<std::int64_t>(place, old.begin);
    const std::int64_t to = std::min<std::int64_t>(place + std::ssize(added), old.end);
    taken = from < to && !std::equal(objects_.at<Value>(from), objects_.at<Value>(to), &added[from - place]);
    if (!taken && place >= joined.store_or_left + kStoreWords &&
        place + std::ssize(added) <= std::int64_t{joined.store_or_left} + old.words) {
      std::memmove(objects_.at<Value>(place), added.data(), added.size_bytes());
      return window_list(joined, std::min(link, place), count, newest);
    }
  }
  if (taken && added.size() < kLongList && count >= kLeastInParts) return add_few(joined.hash, left, right);

  joined.store_or_left = add_store(count + count / 2);
  const std::size_t first = store(joined.store_or_left).begin = store(joined.store_or_left).end += count / 4;
  std::ranges::copy(items(right), std::ranges::copy(items(left), objects_.at<Value>(first)).out);
  return window_list(joined, first, count, newest);
}

// Short parts are filled up before another begins. So a list has few of them, and they do not depend on how
// it grew.
Value Heap::add_few(std::uint64_t hash, Value left, Value right) {
  constexpr std::size_t kFullPart = 30;
  const bool appends = length(left) >= length(right);
  const Value longer = appends ? left : right;
  const std::size_t added = length(appends ? right : left);
  const auto [front, back] = is_flat(longer) ? std::array{longer, longer} : parts(longer);
  const std::size_t begun = length(appends ? back : front) < kFullPart ? length(appends ? back : front) : 0;
  if (const std::size_t room = kFullPart - begun; added > room) {
    const Value filled =
        appends ? join(left, slice(right, 0, room)) : join(slice(left, added - room, room), right);
    return appends ? join(filled, slice(right, room, added - room))
                   : join(slice(left, 0, added - room), filled);
  }
  if (begun == 0) return list_in_parts(hash, left, right);
  return appends ? list_in_parts(hash, front, join(back, right))
                 : list_in_parts(hash, join(left, front), back);
}

Value Heap::copy_of(std::span<const Value> front, std::span<const Value> back) {
  scratch_.clear();
  std::ranges::copy(back, std::ranges::copy(front, scratch_.extend(front.size() + back.size())).out);
  return list({scratch_.begin(), scratch_.end()});
}

Value Heap::long_list(std::span<const Value> items) {
  const std::uint64_t hash = rolling_hash(items);
  const auto same = [&](Arena::Handle object) { return holds(list_at(object), items.data(), 0); };
  if (const Arena::Handle known = find(Shape::LongList, items.size(), short_hash(hash), same))
    return list_at(known);
  const Arena::Handle added = add_store(items.size());
  std::ranges::copy(items, objects_.at<Value>(store(added).begin));
  store(added).end += static_cast<Arena::Handle>(items.size());
  return add_long({hash, added}, items.size(), store(added).begin, newest_in(items));
}

// The list of these items, which are in the store.
Value Heap::window_list(Window view, std::size_t first, std::size_t count, std::uint64_t newest) {
  const auto place = static_cast<Arena::Handle>(first);
  Store& shared = store(view.store_or_left);
  shared.begin = std::min(shared.begin, place);
  shared.end = std::max(shared.end, static_cast<Arena::Handle>(first + count));
  const auto same = [&](Arena::Handle object) {
    return holds(list_at(object), objects_.at<Value>(place), place);
  };
  if (const Arena::Handle known = find(Shape::LongList, count, short_hash(view.hash), same))
    return list_at(known);
  return add_long(view, count, place, newest);
}

Value Heap::list_in_parts(std::uint64_t hash, Value left, Value right) {
  const auto same = [&](Arena::Handle object) {
    if (!is_flat(list_at(object)) && parts(list_at(object)) == std::array{left, right}) return true;
    const Value* const held = items(list_at(object)).data();
    const Arena::Handle place = header(object).link;
    const auto offset = static_cast<Arena::Handle>(length(left));
    return holds(left, held, place) && holds(right, held + offset, place == 0 ? 0 : place + offset);
  };
  const std::size_t count = length(left) + length(right);
  if (const Arena::Handle known = find(Shape::LongList, count, short_hash(hash), same)) return list_at(known);
  return add_long({hash, left.id(), right.id()}, count, kInTwoParts, std::max(serial(left), serial(right)));
}

Value Heap::add_long(Window view, std::size_t count, std::uint32_t link, std::uint64_t newest) {
  const Arena::Handle object = objects_.allocate(kHeaderWords + kWindowWords);
  header(object) = Header{static_cast<std::uint32_t>(count), Shape::LongList, false, link, newest};
  *objects_.at<Window>(object + kHeaderWords) = view;
  enter({object, short_hash(view.hash)});
  return list_at(object);
}

Arena::Handle Heap::add_store(std::size_t room) {
  const auto words = static_cast<std::uint32_t>(std::bit_ceil(kStoreWords + room));
  const Arena::Handle added = objects_.allocate(words);
  store(added) = {.words = words, .begin = added + kStoreWords, .end = added + kStoreWords};
  stores_.push_back(added);
  return added;
}

// A recursion over a list holds all of its tails, so the items that they share are marked only once.
void Heap::mark_long(Arena::Handle object) {
  if (!is_flat(list_at(object))) {
    mark_later(parts(list_at(object)));
    return;
  }
  Store& shared = store_of(list_at(object));
  const Arena::Handle begin = header(object).link;
  const Arena::Handle end = begin + header(object).size;
  const auto mark_range = [&](Arena::Handle from, Arena::Handle to) {
    if (from < to) mark_later({objects_.at<Value>(from), to - from});
  };
  if (end < shared.marked_begin || begin > shared.marked_end) shared.marked_begin = shared.marked_end = begin;
  mark_range(begin, shared.marked_begin);
  mark_range(shared.marked_end, end);
  shared.marked_begin = std::min(shared.marked_begin, begin);
  shared.marked_end = std::max(shared.marked_end, end);
}

void Heap::sweep_stores() {
  std::size_t kept = 0;
  for (const Arena::Handle each : stores_) {
    if (store(each).marked_end == 0) {
      objects_.release(each, store(each).words);
    } else {
      store(each) = {store(each).words, store(each).begin, store(each).end};
      stores_[kept++] = each;
    }
  }
  stores_.truncate(kept);
}

}  // namespace nupi
