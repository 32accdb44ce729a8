#include "program/heap.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_set>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace nupi {
namespace {

constexpr std::size_t kLeastSlots = 16;

std::uint64_t hash_of(std::span<const Value> items) {
  constexpr std::size_t kMany = 8;
  if (items.size() > kMany) return XXH3_64bits(items.data(), items.size_bytes());
  std::uint64_t hash = items.size();
  for (const Value item : items) {
    hash = (hash ^ item.bits()) * 0x9E3779B97F4A7C15ULL;
    hash ^= hash >> 32U;
  }
  return hash;
}

}  // namespace

Heap::Heap(std::shared_ptr<const Symbols> symbols) : symbols_(std::move(symbols)) {
  table_.resize(kLeastSlots);
  channels_.resize(kLeastSlots);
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

void Heap::check_length(std::size_t items) {
  if (items > kMaxListLength) {
    throw ValueError("list-limit", fmt::format("a list may hold at most {} items", kMaxListLength),
                     Fault::Limit);
  }
}

Value Heap::list(std::span<const Value> items) {
  if (items.size() < kLongList) return Value::tagged(Value::Tag::List, intern(Shape::List, items));
  check_length(items.size());
  return long_list(items);
}

NameId Heap::add_public(Symbol symbol) { return append_name({0, symbol, NameKind::Public, true}); }

NameId Heap::append_name(Name name) {
  if (names_.size() >= UINT32_MAX - 1) throw std::bad_alloc();
  names_.push_back(name);
  return static_cast<NameId>(names_.size() - 1);
}

Arena::Handle Heap::allocate(Shape shape, std::span<const Value> items) {
  const auto size = static_cast<std::uint32_t>(items.size());
  const Arena::Handle object = objects_.allocate(kHeaderWords + size);
  auto* copy = objects_.at<Value>(object + kHeaderWords);
  std::uint64_t newest = 0;
  for (const Value item : items) {
    *copy++ = item;
    if (!item.is_small() && shape != Shape::LargeWhole) newest = std::max(newest, serial(item));
  }
  header(object) = Header{size, shape, false, object + kHeaderWords, newest};
  return object;
}

void Heap::place(Entry entry) {
  if (entry.object == 0) return;
  std::size_t slot = entry.hash;
  while (table_[slot &= table_.size() - 1].object != 0) ++slot;
  table_[slot] = entry;
}

void Heap::place(const Channel& channel) {
  if (channel.name == kSilent) return;
  std::size_t slot = channel_hash(channel.base, channel.index);
  while (channels_[slot &= channels_.size() - 1].name != kSilent) slot += kChannelStride;
  channels_[slot] = channel;
}

// Makes room for so many entries.
template <class Slot>
void Heap::rehash(Buffer<Slot>& table, std::size_t count) {
  const Buffer<Slot> old =
      std::exchange(table, Buffer<Slot>(std::max(kLeastSlots, std::bit_ceil(2 * count))));
  for (const Slot& slot : old) place(slot);
}

NameId Heap::add_indexed(NameId base, Value index) {
  const Arena::Handle object = allocate(Shape::Indexed, std::array{Value::name(base), index});
  header(object).link = root(base);
  const NameId name = add_name({header(object).serial, object, NameKind::Indexed});
  if (2 * ++channel_count_ > channels_.size()) rehash(channels_, channel_count_);
  place(Channel{index, base, name});
  return name;
}

void Heap::enter(Entry entry) {
  if (2 * ++object_count_ > table_.size()) rehash(table_, object_count_);
  place(entry);
}

Arena::Handle Heap::intern(Shape shape, std::span<const Value> items) {
  const std::uint32_t hash = short_hash(hash_of(items));
  const auto same = [&](Arena::Handle object) {
    return std::equal(items.begin(), items.end(), body(object));
  };
  if (const Arena::Handle known = find(shape, items.size(), hash, same)) return known;
  const Arena::Handle object = allocate(shape, items);
  enter({object, hash});
  return object;
}

void Heap::mark_later(std::span<const Value> items) {
  for (const Value item : items) {
    if (!item.is_small()) to_mark_.push_back(item);
  }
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
      if (header(object).shape == Shape::LongList) {
        mark_long(object);
      } else {
        mark_later(contents(object));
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
  const std::size_t channels = channel_count_;
  for (Channel& channel : channels_) {
    if (channel.name == kSilent) continue;
    const Arena::Handle object = names_[channel.name].link;
    header(object).marked = false;
    if (marked(channel.name)) continue;
    objects_.release(object, kHeaderWords + 2);
    channel = {};
    --channel_count_;
  }
  if (channel_count_ < channels) rehash(channels_, channels);
  sweep_names();
  sweep_objects();
  sweep_stores();
  scratch_ = {};
  clear_notes();
}

// From the top, so that low numbers are reused first and the names in use stay close together.
void Heap::sweep_names() {
  unused_names_.clear();
  NameId* const first = unused_names_.extend(names_.size());
  NameId* next = first;
  for (auto id = static_cast<NameId>(names_.size()); id-- > 0;) {
    Name& name = names_[id];
    if (name.marked) {
      name.marked = name.kind == NameKind::Public;
    } else {
      name.kind = NameKind::Unused;
      *next++ = id;
    }
  }
  unused_names_.resize(static_cast<std::size_t>(next - first));
}

void Heap::sweep_objects() {
  const std::size_t before = object_count_;
  for (Entry& entry : table_) {
    if (entry.object == 0) continue;
    if (header(entry.object).marked) {
      header(entry.object).marked = false;
    } else {
      const Header& head = header(entry.object);
      objects_.release(entry.object,
                       kHeaderWords + (head.shape == Shape::LongList ? kWindowWords : head.size));
      entry = {};
      --object_count_;
    }
  }
  if (object_count_ < before) rehash(table_, before);
}

}  // namespace nupi
