// The values that do not fit in eight bytes: names, lists and large whole numbers.
//
// Lists, large numbers and indexed channels are interned, which keeps equality a comparison of bits.
// Nothing is counted: the owner marks what it holds and then sweeps.
#pragma once

#include <memory>
#include <span>

#include "program/sparse_buffer.hpp"
#include "program/value.hpp"
#include "syntax/term.hpp"

namespace nupi {

inline constexpr std::size_t kMaxListLength = 100'000'000;

class Heap {
 public:
  enum class NameKind : std::uint8_t { Unused, Public, Private, Indexed };

  explicit Heap(std::shared_ptr<const Symbols> symbols);

  [[nodiscard]] const Symbols& symbols() const { return *symbols_; }

  // Numbers. A whole double becomes that whole number; an infinite or undefined one is an error.
  Value whole(std::int64_t whole) { return Value::fits_small(whole) ? Value::small(whole) : large(whole); }
  Value number(double number);
  [[nodiscard]] std::int64_t as_whole(Value value) const {
    return value.is_small() ? value.as_small() : *objects_.at<std::int64_t>(value.id() + kHeaderWords);
  }
  [[nodiscard]] double as_number(Value value) const {
    return value.is_real() ? value.as_real() : static_cast<double>(as_whole(value));
  }

  // Lists. The items given must not lie in this heap, since making a value may move the others.
  Value list(std::span<const Value> items);
  [[nodiscard]] std::span<const Value> items(Value list) const {
    return {objects_.at<Value>(header(list.id()).link), header(list.id()).size};
  }
  Value slice(Value whole, std::size_t first, std::size_t count);
  Value join(Value left, Value right);

  // Names. Public ones are numbered in the order added, from 1, and are never collected.
  NameId add_public(Symbol symbol);
  void close_publics() { names_.fix(); }
  NameId fresh(Symbol symbol) { return add_name({++last_serial_, symbol, NameKind::Private}); }
  NameId indexed(NameId base, Value index) {
    const NameId known = find_indexed(base, index);
    return known != kSilent ? known : add_indexed(base, index);
  }
  // Gives kSilent for one that has not been made.
  [[nodiscard]] NameId find_indexed(NameId base, Value index) const {
    const std::size_t mask = channels_.size() - 1;
    for (std::size_t slot = channel_hash(base, index) & mask; channels_[slot].name != kSilent;
         slot = (slot + kChannelStride) & mask) {
      if (channels_[slot].index == index && channels_[slot].base == base) return channels_[slot].name;
    }
    return kSilent;
  }

  [[nodiscard]] NameKind kind(NameId name) const { return names_[name].kind; }
  // The source name of a public or private name.
  [[nodiscard]] Symbol symbol(NameId name) const { return names_[name].link; }
  [[nodiscard]] NameId base(NameId indexed) const { return body(names_[indexed].link)[0].id(); }
  [[nodiscard]] Value index(NameId indexed) const { return body(names_[indexed].link)[1]; }
  // The name with all of its indexes taken off.
  [[nodiscard]] NameId root(NameId name) const {
    return kind(name) == NameKind::Indexed ? header(names_[name].link).link : name;
  }
  // Private names have serial numbers from 1, in the order made. This gives the highest in a value, or 0 if
  // the value is public.
  [[nodiscard]] std::uint64_t serial(Value value) const {
    if (value.is_name()) return names_[value.id()].serial;
    return value.is_list() ? header(value.id()).serial : 0;
  }
  [[nodiscard]] std::uint64_t last_serial() const { return last_serial_; }
  // Every NameId is below this.
  [[nodiscard]] std::size_t name_extent() const { return names_.size(); }

  // Marks a value and its parts, and appends each private name that was not yet marked to `found`.
  void mark(Value value, Buffer<NameId>& found) {
    if (value.is_name() || value.is_list() || value.is(Value::Tag::LargeWhole)) mark_parts(value, found);
  }
  [[nodiscard]] bool marked(NameId name) const { return names_[name].marked; }
  // A private name in `name` that is not marked, or kSilent if there is none.
  [[nodiscard]] NameId unmarked_part(NameId name) const;
  // Frees what is not marked, and clears the marks.
  void sweep();

  [[nodiscard]] std::size_t names_in_use() const { return names_.size() - unused_names_.size(); }
  [[nodiscard]] std::size_t bytes_in_use() const {
    return objects_.bytes_in_use() + names_in_use() * sizeof(Name);
  }
  [[nodiscard]] std::size_t bytes_held() const {
    return objects_.bytes_held() + names_.bytes() + table_.bytes() + channels_.bytes();
  }

 private:
  struct Name {
    std::uint64_t serial = 0;
    std::uint32_t link = 0;  // A Symbol, or the object that holds the base and the index.
    NameKind kind = NameKind::Unused;
    bool marked = false;
    std::uint16_t padding = 0;  // Else GCC copies 14 bytes in overlapping pieces, which stalls.
  };

  enum class Shape : std::uint8_t { List, LongList, LargeWhole, Indexed };
  struct Header {
    std::uint32_t size : 29;
    Shape shape : 2;
    bool marked : 1;
    std::uint32_t link;  // The root of an indexed channel. For the others, where their items are.
    std::uint64_t serial;
  };
  // What follows the header of a long list.
  struct Window {
    std::uint64_t hash;
    Arena::Handle store;
  };
  // The items follow. All places are handles.
  struct alignas(Value) Store {
    std::uint32_t words;
    Arena::Handle begin;  // No list has yet used the room outside these.
    Arena::Handle end;
    Arena::Handle marked_begin = 0;
    Arena::Handle marked_end = 0;
  };
  // The tables hold enough to rule out an entry without a look at its object, which would miss the cache.
  struct Entry {
    Arena::Handle object = 0;
    std::uint32_t hash = 0;
  };
  struct Channel {
    Value index;
    NameId base = kSilent;
    NameId name = kSilent;
  };
  // Models tend to go through a family of channels in order, so a run of neighbouring indexes has
  // neighbouring slots. A search strides past such a run.
  static constexpr std::uint64_t kChannelRun = 64;
  static constexpr std::size_t kChannelStride = kChannelRun + 3;
  static std::size_t channel_hash(NameId base, Value index) {
    const std::uint64_t run = index.bits() / kChannelRun;
    const std::uint64_t hash = (run ^ run >> 29U) * 0x9E3779B97F4A7C15ULL + base * 0xD6E8FEB86659FD93ULL;
    return (hash >> 32U) + index.bits() % kChannelRun;
  }
  static constexpr std::uint32_t kHeaderWords = sizeof(Header) / sizeof(Value);
  static constexpr std::uint32_t kWindowWords = sizeof(Window) / sizeof(Value);
  static constexpr std::uint32_t kStoreWords = sizeof(Store) / sizeof(Value);
  static constexpr std::size_t kLongList = 64;
  static std::uint32_t short_hash(std::uint64_t hash) {
    return static_cast<std::uint32_t>((hash * 0xD6E8FEB86659FD93ULL) >> 32U);
  }

  [[nodiscard]] const Header& header(Arena::Handle object) const { return *objects_.at<Header>(object); }
  Header& header(Arena::Handle object) { return *objects_.at<Header>(object); }
  [[nodiscard]] const Value* body(Arena::Handle object) const {
    return objects_.at<Value>(object + kHeaderWords);
  }
  [[nodiscard]] std::span<const Value> contents(Arena::Handle object) const {
    const Header& head = header(object);
    return {head.shape == Shape::Indexed ? body(object) : objects_.at<Value>(head.link), head.size};
  }
  [[nodiscard]] const Window& window(Arena::Handle object) const {
    return *objects_.at<Window>(object + kHeaderWords);
  }
  Store& store(Arena::Handle handle) { return *objects_.at<Store>(handle); }

  NameId add_name(Name name) {
    const NameId id = unused_names_.empty() ? append_name({}) : unused_names_.pop_back();
    names_[id] = name;
    return id;
  }
  NameId append_name(Name name);
  Value large(std::int64_t whole);
  static void check_length(std::size_t items);
  // The highest serial number in the items, which is known to be at most `bound`.
  [[nodiscard]] std::uint64_t newest_in(std::span<const Value> items, std::uint64_t bound = UINT64_MAX) const;
  Arena::Handle intern(Shape shape, std::span<const Value> items);
  [[nodiscard]] Arena::Handle find(Shape shape, std::span<const Value> items, std::uint32_t hash) const;
  void enter(Entry entry);
  NameId add_indexed(NameId base, Value index);
  Arena::Handle allocate(Shape shape, std::span<const Value> items);
  void place(Entry entry);
  void place(const Channel& channel);
  template <class Slot>
  void rehash(Buffer<Slot>& table, std::size_t count);
  void sweep_names();
  void sweep_objects();
  void mark_parts(Value value, Buffer<NameId>& found);
  void mark_later(std::span<const Value> items);

  // In long_lists.cpp.
  Value copy_of(std::span<const Value> front, std::span<const Value> back);
  Value long_list(std::span<const Value> items);
  [[nodiscard]] Arena::Handle find_long(std::span<const Value> items, std::uint64_t hash) const;
  Value add_long(Window view, std::size_t first, std::size_t count, std::uint64_t newest);
  Arena::Handle add_store(std::size_t room);
  void mark_window(Arena::Handle object);
  void sweep_stores();

  std::shared_ptr<const Symbols> symbols_;
  SparseBuffer<Name> names_;
  Buffer<NameId> unused_names_;
  std::uint64_t last_serial_ = 0;
  Arena objects_;
  // Both by open addressing.
  Buffer<Channel> channels_;
  std::size_t channel_count_ = 0;
  Buffer<Entry> table_;  // Lists and large numbers.
  std::size_t object_count_ = 0;
  Buffer<Arena::Handle> stores_;
  Buffer<Value> to_mark_;
  Buffer<Value> scratch_;
};

}  // namespace nupi
