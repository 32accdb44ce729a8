#include "program/heap.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_set>
#include <vector>

namespace nupi {
namespace {

constexpr std::size_t kLeastSlots = 16;

std::uint32_t hash_of(std::span<const Value> items) {
  std::uint64_t hash = items.size();
  for (const Value item : items) {
    hash = (hash ^ item.bits()) * 0x9E3779B97F4A7C15ULL;
    hash ^= hash >> 32U;
  }
  return static_cast<std::uint32_t>((hash * 0xD6E8FEB86659FD93ULL) >> 32U);
}

}  // namespace

Heap::Heap(std::shared_ptr<const Symbols> symbols) : symbols_(std::move(symbols)) {
  table_.resize(kLeastSlots);
  add_public(kNone);  // kSilent
}

Value Heap::number(double number) {
  constexpr double kWholeLimit = 0x1p63;
  if (number >= -kWholeLimit && number < kWholeLimit) {
    const auto truncated = static_cast<std::int64_t>(number);
    if (static_cast<double>(truncated) == number) return whole(truncated);
  } else if (!std::isfinite(number)) {
    throw ValueError("overflow",
                     std::isnan(number) ? "the result is not a number" : "the result is too large");
  }
  return Value::real(number);
}

Value Heap::large(std::int64_t whole) {
  const Value bits = Value::from_bits(static_cast<std::uint64_t>(whole));
  return Value::tagged(Value::Tag::LargeWhole, intern(Shape::LargeWhole, {&bits, 1}));
}

Value Heap::list(std::span<const Value> items) {
  if (items.size() > kMaxListLength) {
    throw ValueError("list-limit", fmt::format("a list may hold at most {} items", kMaxListLength),
                     Fault::Limit);
  }
  return Value::tagged(Value::Tag::List, intern(Shape::List, items));
}

NameId Heap::add_public(Symbol symbol) { return append_name({0, symbol, NameKind::Public, true}); }

NameId Heap::append_name(Name name) {
  if (names_.size() >= UINT32_MAX - 1) throw std::bad_alloc();
  names_.push_back(name);
  return static_cast<NameId>(names_.size() - 1);
}

NameId Heap::indexed(NameId base, Value index) {
  const std::array parts{Value::name(base), index};
  const Arena::Handle object = intern(Shape::Indexed, parts);
  Header& made = header(object);
  if (made.name == kSilent) {
    made.root = root(base);
    made.name = add_name({made.serial, object, NameKind::Indexed});
  }
  return made.name;
}

inline Arena::Handle Heap::intern(Shape shape, std::span<const Value> items) {
  const std::uint32_t hash = hash_of(items);
  const std::size_t mask = table_.size() - 1;
  for (std::size_t slot = hash & mask; table_[slot] != 0; slot = (slot + 1) & mask) {
    const Arena::Handle object = table_[slot];
    if (header(object).hash == hash && header(object).shape == shape &&
        std::ranges::equal(contents(object), items)) {
      return object;
    }
  }
  return insert(shape, items, hash);
}

Arena::Handle Heap::insert(Shape shape, std::span<const Value> items, std::uint32_t hash) {
  std::uint64_t newest = 0;
  if (shape != Shape::LargeWhole) {
    for (const Value item : items) newest = std::max(newest, serial(item));
  }
  const auto size = static_cast<std::uint32_t>(items.size());
  const Arena::Handle object = objects_.allocate(kHeaderWords + size);
  header(object) = Header{size, shape, false, hash, newest, kSilent, kSilent};
  std::ranges::copy(items, objects_.at<Value>(object + kHeaderWords));

  if (2 * ++object_count_ > table_.size()) rehash(2 * table_.size());
  const std::size_t mask = table_.size() - 1;
  std::size_t slot = hash & mask;
  while (table_[slot] != 0) slot = (slot + 1) & mask;
  table_[slot] = object;
  return object;
}

void Heap::rehash(std::size_t slots) {
  Buffer<Arena::Handle> table;
  table.resize(slots);
  for (const Arena::Handle object : table_) {
    if (object == 0) continue;
    std::size_t slot = header(object).hash & (slots - 1);
    while (table[slot] != 0) slot = (slot + 1) & (slots - 1);
    table[slot] = object;
  }
  table_ = std::move(table);
}

void Heap::mark_parts(Value value, Buffer<NameId>& found) {
  for (;; value = to_mark_.pop_back()) {
    Arena::Handle object = 0;
    if (value.is_name()) {
      Name& name = names_[value.id()];
      if (!std::exchange(name.marked, true)) {
        if (name.kind == NameKind::Indexed) {
          object = name.link;
        } else {
          found.push_back(value.id());
        }
      }
    } else if (value.is(Value::Tag::LargeWhole)) {
      header(value.id()).marked = true;
    } else if (value.is_list() && !header(value.id()).marked) {
      object = value.id();
    }
    if (object != 0) {
      header(object).marked = true;
      for (const Value item : contents(object)) {
        if (!item.is_small()) to_mark_.push_back(item);
      }
    }
    if (to_mark_.empty()) return;
  }
}

NameId Heap::unmarked_part(NameId name) const {
  const auto unsettled = [&](Value value) {
    return serial(value) != 0 && !(value.is_name() ? marked(value.id()) : header(value.id()).marked);
  };
  if (!unsettled(Value::name(name))) return kSilent;
  if (kind(name) == NameKind::Private) return name;

  std::vector<Arena::Handle> to_visit;
  std::unordered_set<Arena::Handle> seen;  // Lists may share their parts.
  for (Arena::Handle object = names_[name].link;;) {
    for (const Value item : contents(object)) {
      if (!unsettled(item)) continue;
      if (item.is_name() && kind(item.id()) == NameKind::Private) return item.id();
      const Arena::Handle part = item.is_name() ? names_[item.id()].link : item.id();
      if (seen.insert(part).second) to_visit.push_back(part);
    }
    if (to_visit.empty()) return kSilent;
    object = to_visit.back();
    to_visit.pop_back();
  }
}

void Heap::sweep() {
  // From the top, so that low numbers are reused first and the names in use stay close together.
  unused_names_.clear();
  for (auto id = static_cast<NameId>(names_.size()); id-- > 0;) {
    Name& name = names_[id];
    if (name.kind == NameKind::Public || std::exchange(name.marked, false)) continue;
    name.kind = NameKind::Unused;
    unused_names_.push_back(id);
  }

  const std::size_t before = object_count_;
  for (Arena::Handle& object : table_) {
    if (object == 0) continue;
    if (header(object).marked) {
      header(object).marked = false;
    } else {
      objects_.release(object, kHeaderWords + header(object).size);
      object = 0;
      --object_count_;
    }
  }
  if (object_count_ < before) rehash(std::max(kLeastSlots, std::bit_ceil(2 * before)));
}

}  // namespace nupi
