// Reading the items of long lists, as few of them as will do. long_lists.cpp says how they are stored.
#include <cstring>

#include "program/heap.hpp"

namespace nupi {

void Heap::clear_notes() {
  if (!notes_.tables) return;
  Notes::Tables cleared;
  for (auto& [list, copy] : notes_->flattened) cleared.spare.push_back(std::move(copy));
  *notes_.tables = std::move(cleared);
  notes_.bytes = 0;
}

// Whether visit(piece, offset) holds for each of the flat lists that make up a list.
template <class Visit>
bool Heap::all_pieces(Value list, const Visit& visit) const {
  std::size_t offset = 0;
  while (!is_flat(list)) {
    const auto [left, right] = parts(list);
    const bool goes_right = length(left) < length(right);
    if (!(goes_right ? visit(left, offset) : visit(right, offset + length(left)))) return false;
    offset += goes_right ? length(left) : 0;
    list = goes_right ? right : left;
  }
  return visit(list, offset);
}

std::span<const Value> Heap::flattened(Value list) const {
  if (notes_->latest.first == list) return {notes_->latest.second, length(list)};
  Buffer<Value>& copy = notes_->flattened[list.id()];
  if (copy.empty()) {
    if (!notes_->spare.empty()) {
      copy = std::move(notes_->spare.back());
      notes_->spare.pop_back();
      copy.clear();
    }
    copy.extend(std::bit_ceil(length(list)));
    copy.truncate(length(list));
    notes_.bytes += copy.bytes();
    all_pieces(list, [&](Value piece, std::size_t offset) {
      std::ranges::copy(items(piece), copy.data() + offset);
      return true;
    });
  }
  notes_->latest = {list, copy.data()};
  return {copy.begin(), copy.end()};
}

Value Heap::item_in_parts(Value list, std::size_t index) const {
  if (notes_->latest.first == list) return items(list)[index];
  Value part = list;
  std::size_t within = index;
  for (int depth = 0; depth < kDeepestWalk && !is_flat(part); ++depth) {
    const auto [left, right] = parts(part);
    part = within < length(left) ? left : right;
    within -= within < length(left) ? 0 : length(left);
  }
  return is_flat(part) ? items(part)[within] : items(list)[index];
}

// Whether a list is just these items. `place` is their handle if they are in a store, or else 0.
bool Heap::holds(Value list, const Value* items, Arena::Handle place) {
  return all_pieces(list, [&](Value piece, std::size_t offset) {
    if (place == 0 || length(piece) < kLongList)
      return std::ranges::equal(this->items(piece), std::span(items + offset, length(piece)));
    const Header& head = header(piece.id());
    return repeats(store_of(piece), head.link, head.link + head.size,
                   static_cast<std::uint32_t>(place + offset) - head.link);
  });
}

// A queue of equal items, or any list with a period, meets its like at the same distance again and again. So
// a store remembers how far that is known to hold.
bool Heap::repeats(Store& shared, Arena::Handle begin, Arena::Handle end, std::uint32_t shift) {
  if (shift == 0) return true;
  const auto same = [&](Arena::Handle from, Arena::Handle to) {
    return from >= to || std::memcmp(objects_.at<Value>(from), objects_.at<Value>(from + shift),
                                     (to - from) * sizeof(Value)) == 0;
  };
  const bool known = shift == shared.shift && begin <= shared.same_end && end >= shared.same_begin;
  if (!(known ? same(begin, shared.same_begin) && same(shared.same_end, end) : same(begin, end)))
    return false;
  shared.same_begin = known ? std::min(begin, shared.same_begin) : begin;
  shared.same_end = known ? std::max(end, shared.same_end) : end;
  shared.shift = shift;
  return true;
}

std::uint64_t Heap::newest_in(std::span<const Value> items) const {
  std::uint64_t newest = 0;
  for (const Value item : items) newest = std::max(newest, serial(item));
  return newest;
}

// The same for items in a store, by aligned blocks of 8^n items, each of which is read only once.
std::uint64_t Heap::newest_between(std::size_t begin, std::size_t end, std::size_t largest_block) {
  constexpr std::size_t kLeastNoted = 64;
  std::uint64_t newest = 0;
  for (std::size_t block = 1; begin < end; begin += block) {
    const std::size_t room = std::min(end - begin, largest_block);
    block = std::size_t{1} << std::min<int>(std::countr_zero(begin), std::bit_width(room) - 1) / 3 * 3;
    if (block < kLeastNoted) {
      newest = std::max(newest, newest_in({objects_.at<Value>(begin), block}));
      continue;
    }
    const auto [note, is_new] = notes_->newest.try_emplace(begin << 32U | block);
    std::uint64_t& noted = note->second;
    if (is_new) noted = newest_between(begin, begin + block, block - 1);
    newest = std::max(newest, noted);
  }
  return newest;
}

}  // namespace nupi
