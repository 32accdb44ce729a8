// The actions that an environment sees, and the names that it knows.
#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>

#include "space/universe.hpp"

namespace nupi::bisimulation {

// How the environment came to know a name. Where two are made equal, the one that is earlier in this order
// gives way.
enum class Knowledge : std::uint8_t {
  Received,  // It stands for a value that the environment sent.
  Free,      // A public name that may be made equal to others.
  Sent,      // It was private.
  Private,   // It is not known.
};

// In a hole of a label or a message, this marks the names that are new, which count from 0.
inline constexpr std::uint32_t kNewName = 1U << 31U;

using Names = boost::container::small_vector<std::uint32_t, 16>;

// Numbers sequences, from 0 for the empty one. References to them last.
template <class T>
class Table {
 public:
  Table() { intern({}); }

  std::uint32_t intern(std::span<const T> items) {
    if (items.empty() && !stored_.empty()) return 0;
    const std::uint32_t id = index_.intern(std::as_bytes(items));
    if (id == stored_.size()) stored_.emplace_back(items.begin(), items.end());
    return id;
  }
  const std::vector<T>& operator[](std::uint32_t id) const { return stored_[id]; }
  [[nodiscard]] std::size_t bytes() const {
    return 2 * index_.bytes() + stored_.size() * sizeof(std::vector<T>);
  }

 private:
  Interner index_;
  std::deque<std::vector<T>> stored_;
};

// An action is the Side on which it is taken, its channel and then its values. The silent one is empty.
class Labels {
 public:
  struct Facts {
    bool is_input = false;
    bool has_known_names = false;
    std::uint32_t new_names = 0;
  };

  LabelId intern(FlatValue words);
  [[nodiscard]] const Words& words(LabelId label) const { return table_[label]; }
  [[nodiscard]] const Facts& facts(LabelId label) const { return facts_[label]; }
  // The values, after the channel.
  [[nodiscard]] FlatValue message(LabelId label) const;
  // The same action with other values.
  LabelId with_message(LabelId label, FlatValue message);
  // Changes each known name to `name(old)`. If that gives kNone, so does this.
  template <class Name>
  LabelId renamed(LabelId label, const Name& name) {
    if (!facts_[label].has_known_names) return label;
    scratch_ = table_[label];
    bool whole = true;
    renumber_holes(scratch_, [&](std::uint32_t old) {
      const std::uint32_t number = old >= kNewName ? old : name(old);
      whole &= number != kNone;
      return number;
    });
    return whole ? intern(scratch_) : kNone;
  }
  [[nodiscard]] std::size_t bytes() const { return table_.bytes(); }

 private:
  Table<Word> table_;
  std::vector<Facts> facts_{1};
  Words scratch_;
};

// Writes labels and values. Known names are numbered: first the free ones, then #1, #2 and so on.
class LabelWriter {
 public:
  LabelWriter(const Program& program, std::vector<Symbol> free_names)
      : heap_(program.heap), free_names_(std::move(free_names)) {}

  struct Parts {
    std::string channel;
    std::string values;
  };
  // A new name gets its number from `first_new`, and the word "new" where it first comes.
  Parts parts(FlatValue label, std::uint32_t first_new);
  // "a<b, new #1>", "a(#1)" or "tau".
  std::string action(FlatValue label, std::uint32_t first_new);
  std::string values(FlatValue words, std::uint32_t first_new = 0);
  [[nodiscard]] std::string name(std::uint32_t number) const;

 private:
  std::string list(FlatValue words, std::uint32_t first_new);

  Heap heap_;
  std::vector<Symbol> free_names_;
  std::uint32_t introduced_ = 0;
};

}  // namespace nupi::bisimulation
