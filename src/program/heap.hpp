// The values that do not fit in eight bytes: names, lists and large whole numbers.
//
// Lists, large numbers and indexed channels are interned, which keeps equality a comparison of bits.
// Nothing is counted: the owner marks what it holds and then sweeps.
#pragma once

#include <memory>
#include <span>

#include "program/buffer.hpp"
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
  [[nodiscard]] std::span<const Value> items(Value list) const { return contents(list.id()); }

  // Names. Public ones are numbered in the order added, from 1, and are never collected.
  NameId add_public(Symbol symbol);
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
  [[nodiscard]] NameId base(NameId indexed) const { return contents(names_[indexed].link)[0].id(); }
  [[nodiscard]] Value index(NameId indexed) const { return contents(names_[indexed].link)[1]; }
  // The name with all of its indexes taken off.
  [[nodiscard]] NameId root(NameId name) const {
    return kind(name) == NameKind::Indexed ? header(names_[name].link).root : name;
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
  };

  enum class Shape : std::uint8_t { List, LargeWhole, Indexed };
  struct Header {
    std::uint32_t size : 29;
    Shape shape : 2;
    bool marked : 1;
    NameId root;  // Of an indexed channel.
    std::uint64_t serial;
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

  [[nodiscard]] const Header& header(Arena::Handle object) const { return *objects_.at<Header>(object); }
  Header& header(Arena::Handle object) { return *objects_.at<Header>(object); }
  [[nodiscard]] std::span<const Value> contents(Arena::Handle object) const {
    return {objects_.at<Value>(object + kHeaderWords), header(object).size};
  }

  NameId add_name(Name name) {
    if (unused_names_.empty()) return append_name(name);
    const NameId id = unused_names_.pop_back();
    names_[id] = name;
    return id;
  }
  NameId append_name(Name name);
  Value large(std::int64_t whole);
  Arena::Handle intern(Shape shape, std::span<const Value> items);
  NameId add_indexed(NameId base, Value index);
  Arena::Handle allocate(Shape shape, std::span<const Value> items);
  void place(Entry entry);
  void place(const Channel& channel);
  template <class Slot>
  void rehash(Buffer<Slot>& table, std::size_t count);
  void sweep_names();
  void sweep_objects();
  void mark_parts(Value value, Buffer<NameId>& found);

  std::shared_ptr<const Symbols> symbols_;
  Buffer<Name> names_;
  Buffer<NameId> unused_names_;
  std::uint64_t last_serial_ = 0;
  Arena objects_;
  // Both by open addressing.
  Buffer<Channel> channels_;
  std::size_t channel_count_ = 0;
  Buffer<Entry> table_;  // Lists and large numbers.
  std::size_t object_count_ = 0;
  Buffer<Value> to_mark_;
};

}  // namespace nupi
