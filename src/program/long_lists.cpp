// A long list is a window on a store, which it may share with others. So taking items off either end, or
// adding them at an end that no other list has passed, costs only as much as those items.
//
// Such a list is looked up by a hash that can be updated: the sum of each item's own hash times a power of
// kBase, modulo 2^64. Its items are read only to confirm a match in another place.
#include "program/heap.hpp"

namespace nupi {
namespace {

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

Value Heap::slice(Value whole, std::size_t first, std::size_t count) {
  const std::span<const Value> all = items(whole);
  const std::span<const Value> kept = all.subspan(first, count);
  if (count == all.size()) return whole;
  // A small part of a store must not keep the rest.
  constexpr std::size_t kLeastShare = 8;
  if (count < kLongList || count * kLeastShare < store(window(whole.id()).store).words)
    return copy_of(kept, {});

  const std::span<const Value> front = all.first(first);
  const std::span<const Value> back = all.subspan(first + count);
  Window part = window(whole.id());
  part.hash -= rolling_hash(front) + rolling_hash(back) * kPowers[first + count];
  part.hash *= kInversePowers[first];
  if (const Arena::Handle known = find_long(kept, part.hash)) return Value::tagged(Value::Tag::List, known);
  const std::uint64_t newest = serial(whole);
  const bool keeps_newest = std::max(newest_in(front), newest_in(back)) < newest;
  return add_long(part, header(whole.id()).link + first, count,
                  keeps_newest ? newest : newest_in(kept, newest));
}

Value Heap::join(Value left, Value right) {
  const std::span<const Value> front = items(left);
  const std::span<const Value> back = items(right);
  if (front.empty() || back.empty()) return front.empty() ? right : left;
  const std::size_t count = front.size() + back.size();
  check_length(count);
  const bool appends = front.size() >= back.size();
  const Value longer = appends ? left : right;
  if (items(longer).size() < kLongList) return copy_of(front, back);

  Window joined = window(longer.id());
  joined.hash = appends ? joined.hash + rolling_hash(back) * kPowers[front.size()]
                        : rolling_hash(front) + joined.hash * kPowers[front.size()];
  const Store& old = store(joined.store);
  std::size_t first = header(longer.id()).link;
  if (appends && first + front.size() == old.end && first + count <= joined.store + old.words) {
    std::ranges::copy(back, objects_.at<Value>(old.end));
  } else if (!appends && first == old.begin && joined.store + kStoreWords + front.size() <= first) {
    first -= front.size();
    std::ranges::copy(front, objects_.at<Value>(first));
  } else {
    joined.store = add_store(count + count / 2);
    first = store(joined.store).begin = store(joined.store).end += count / 4;
    std::ranges::copy(items(right), std::ranges::copy(items(left), objects_.at<Value>(first)).out);
  }
  if (const Arena::Handle known = find_long({objects_.at<Value>(first), count}, joined.hash))
    return Value::tagged(Value::Tag::List, known);
  return add_long(joined, first, count, std::max(serial(left), serial(right)));
}

Value Heap::copy_of(std::span<const Value> front, std::span<const Value> back) {
  scratch_.clear();
  std::ranges::copy(back, std::ranges::copy(front, scratch_.extend(front.size() + back.size())).out);
  return list({scratch_.begin(), scratch_.end()});
}

Value Heap::long_list(std::span<const Value> items) {
  const std::uint64_t hash = rolling_hash(items);
  if (const Arena::Handle known = find_long(items, hash)) return Value::tagged(Value::Tag::List, known);
  const Arena::Handle added = add_store(items.size());
  std::ranges::copy(items, objects_.at<Value>(store(added).begin));
  return add_long({hash, added}, store(added).begin, items.size(), newest_in(items));
}

Arena::Handle Heap::find_long(std::span<const Value> items, std::uint64_t hash) const {
  return find(Shape::LongList, items, short_hash(hash));
}

Value Heap::add_long(Window view, std::size_t first, std::size_t count, std::uint64_t newest) {
  Store& shared = store(view.store);
  shared.begin = std::min(shared.begin, static_cast<Arena::Handle>(first));
  shared.end = std::max(shared.end, static_cast<Arena::Handle>(first + count));
  const Arena::Handle object = objects_.allocate(kHeaderWords + kWindowWords);
  header(object) = Header{static_cast<std::uint32_t>(count), Shape::LongList, false,
                          static_cast<Arena::Handle>(first), newest};
  *objects_.at<Window>(object + kHeaderWords) = view;
  enter({object, short_hash(view.hash)});
  return Value::tagged(Value::Tag::List, object);
}

Arena::Handle Heap::add_store(std::size_t room) {
  const auto words = static_cast<std::uint32_t>(std::bit_ceil(kStoreWords + room));
  const Arena::Handle added = objects_.allocate(words);
  store(added) = {.words = words, .begin = added + kStoreWords, .end = added + kStoreWords};
  stores_.push_back(added);
  return added;
}

// A recursion over a list holds all of its tails, so the items that they share are marked only once.
void Heap::mark_window(Arena::Handle object) {
  Store& shared = store(window(object).store);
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
      store(each).marked_begin = store(each).marked_end = 0;
      stores_[kept++] = each;
    }
  }
  stores_.truncate(kept);
}

}  // namespace nupi
