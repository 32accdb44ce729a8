// The values that do not fit in eight bytes: names, lists and large whole numbers.
//
// Lists, large numbers and indexed channels are interned, which keeps equality a comparison of bits.
// Nothing is counted: the owner marks what it holds and then sweeps.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>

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
  [[nodiscard]] std::size_t length(Value list) const { return header(list.id()).size; }
  // A list that is not flat must be copied to show all its items, but not to show one near where it has
  // grown.
  [[nodiscard]] bool is_flat(Value list) const { return header(list.id()).link != kInTwoParts; }
  [[nodiscard]] std::span<const Value> items(Value list) const {
    return is_flat(list) ? std::span(objects_.at<Value>(header(list.id()).link), length(list))
                         : flattened(list);
  }
  [[nodiscard]] Value item(Value list, std::size_t index) const {
    return is_flat(list) ? items(list)[index] : item_in_parts(list, index);
  }
  Value slice(Value whole, std::size_t first, std::size_t count) { return slice(whole, first, count, 0); }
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
    return objects_.bytes_in_use() + names_in_use() * sizeof(Name) + notes_.bytes;
  }
  [[nodiscard]] std::size_t bytes_held() const {
    return objects_.bytes_held() + names_.bytes() + table_.bytes() + channels_.bytes() + notes_.bytes;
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
    Arena::Handle store_or_left;  // The latter for a list in two parts.
    Arena::Handle right = 0;      // One of the two is short.
  };
  static constexpr std::uint32_t kInTwoParts = 0;  // The link of such a list.
  static constexpr int kDeepestWalk = 4;           // Into parts, before a list is flattened instead.
  // The items follow. All places are handles.
  struct alignas(Value) Store {
    std::uint32_t words;
    Arena::Handle begin;  // The items between these never change.
    Arena::Handle end;
    Arena::Handle marked_begin = 0;
    Arena::Handle marked_end = 0;
    // The items in this range have been found equal to those `shift` further on, modulo 2^32.
    Arena::Handle same_begin = 0;
    Arena::Handle same_end = 0;
    std::uint32_t shift = 0;
  };
  // What has been worked out about long lists since the last sweep. A copy of the heap starts without it.
  struct Notes {
    struct Tables {
      std::unordered_map<Arena::Handle, Buffer<Value>> flattened;
      std::unordered_map<std::uint64_t, std::uint64_t> newest;  // In a block of items.
      std::pair<Value, const Value*> latest;                    // Of `flattened`, for a loop over one list.
      std::vector<Buffer<Value>>
          spare;  // From before the sweep, since fresh pages cost more than the copying.
    };
    Notes() = default;
    Notes(const Notes& /*other*/) {}
    Notes& operator=(Notes other) noexcept {
      tables = std::move(other.tables);
      bytes = 0;
      return *this;
    }
    ~Notes() = default;
    Tables* operator->() { return (tables ? tables : tables = std::make_unique<Tables>()).get(); }

    std::unique_ptr<Tables> tables;
    std::size_t bytes = 0;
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
    return head.shape == Shape::Indexed ? std::span(body(object), head.size) : items(list_at(object));
  }
  [[nodiscard]] const Window& window(Arena::Handle object) const {
    return *objects_.at<Window>(object + kHeaderWords);
  }
  [[nodiscard]] std::array<Value, 2> parts(Value list) const {
    return {list_at(window(list.id()).store_or_left), list_at(window(list.id()).right)};
  }
  Store& store_of(Value flat) { return store(window(flat.id()).store_or_left); }
  static Value list_at(Arena::Handle object) { return Value::tagged(Value::Tag::List, object); }
  Store& store(Arena::Handle handle) { return *objects_.at<Store>(handle); }

  NameId add_name(Name name) {
    const NameId id = unused_names_.empty() ? append_name({}) : unused_names_.pop_back();
    names_[id] = name;
    return id;
  }
  NameId append_name(Name name);
  Value large(std::int64_t whole);
  static void check_length(std::size_t items);
  Arena::Handle intern(Shape shape, std::span<const Value> items);
  // Gives 0 if there is none. same(object) compares the items.
  template <class Same>
  Arena::Handle find(Shape shape, std::size_t size, std::uint32_t hash, const Same& same) {
    const std::size_t mask = table_.size() - 1;
    for (std::size_t slot = hash & mask; table_[slot].object != 0; slot = (slot + 1) & mask) {
      const Arena::Handle object = table_[slot].object;
      if (table_[slot].hash == hash && header(object).shape == shape && header(object).size == size &&
          same(object))
        return object;
    }
    return 0;
  }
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
  Value slice(Value whole, std::size_t first, std::size_t count, int depth);
  Value slice_window(Value whole, std::size_t first, std::size_t count);
  Value copy_of(std::span<const Value> front, std::span<const Value> back);
  Value long_list(std::span<const Value> items);
  Value window_list(Window view, std::size_t first, std::size_t count, std::uint64_t newest);
  Value add_few(std::uint64_t hash, Value left, Value right);
  Value list_in_parts(std::uint64_t hash, Value left, Value right);
  Value add_long(Window view, std::size_t count, std::uint32_t link, std::uint64_t newest);
  Arena::Handle add_store(std::size_t room);
  void mark_long(Arena::Handle object);
  void sweep_stores();

  // In long_list_items.cpp.
  void clear_notes();
  template <class Visit>
  bool all_pieces(Value list, const Visit& visit) const;
  [[nodiscard]] std::span<const Value> flattened(Value list) const;
  [[nodiscard]] Value item_in_parts(Value list, std::size_t index) const;
  bool holds(Value list, const Value* items, Arena::Handle place);
  bool repeats(Store& shared, Arena::Handle begin, Arena::Handle end, std::uint32_t shift);
  [[nodiscard]] std::uint64_t newest_in(std::span<const Value> items) const;
  std::uint64_t newest_between(std::size_t begin, std::size_t end, std::size_t largest_block);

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
  mutable Notes notes_;
};

}  // namespace nupi
