// Where it matters which value a name stands for.
//
// A name from the environment is at first taken to be unlike all others. That is right until it is compared
// with something, or is a channel beside another that it could meet. Such a *near miss* tells which values
// the environment must also try, or under open bisimilarity which names it may make equal. If there is none,
// replacing the name changes no step, so the one new name stands for every value.
#pragma once

#include <optional>
#include <set>

#include "logic/bisimulation/labels.hpp"

namespace nupi::bisimulation {

// A name, and a value that it could be.
struct Equation {
  std::uint32_t name = 0;
  Words value;

  bool operator==(const Equation&) const = default;
};

// For two values that differ at once. `knowledge` is by hole, and names past its end are private.
std::optional<Equation> solve(FlatValue a, FlatValue b, std::span<const Knowledge> knowledge);

// What is worth sending to an input, besides a new name.
class Candidates {
 public:
  [[nodiscard]] bool is_news(const Equation& near_miss) const {
    return has_mark(near_miss.value[0], Mark::Hole) ? !known_names_ : !listed_.contains(near_miss.value);
  }
  // `place` becomes the doubt if the value is of a kind that cannot be listed.
  void learn(const Equation& near_miss, const Diagnostic& place);

  // Whether this word is in some value that is tried.
  [[nodiscard]] bool mentions(Word word) const {
    return std::ranges::any_of(values_,
                               [&](const Words& value) { return std::ranges::count(value, word) > 0; });
  }

  // It grows whenever something is learnt.
  [[nodiscard]] std::size_t version() const { return values_.size() + (known_names_ ? 1 : 0); }
  // Why the candidates may not be all that matters. A difference is still sure.
  [[nodiscard]] const std::optional<Diagnostic>& doubt() const { return doubt_; }
  // The first place that called for a value other than a name.
  [[nodiscard]] const std::optional<Span>& data_place() const { return data_place_; }

  // Calls visit(message) with each message of this arity, while it returns true. All new names come first.
  void for_each_message(std::uint32_t arity, std::uint32_t known_names,
                        const std::function<bool(FlatValue)>& visit) const;

 private:
  std::vector<Words> values_;
  std::set<Words> listed_;
  bool known_names_ = false;
  std::optional<Diagnostic> doubt_;
  std::optional<Span> data_place_;
};

// Whether a value can be a channel.
inline bool is_channel(FlatValue value) {
  return Value::from_bits(value[0]).is_name() || has_mark(value[0], Mark::Hole) ||
         has_mark(value[0], Mark::Indexed);
}

// Calls visit(number) for each hole.
template <class Visit>
void for_each_hole(FlatValue words, const Visit& visit) {
  for_each_word(words, [&](Word word) {
    if (has_mark(word, Mark::Hole)) visit(static_cast<std::uint32_t>(word));
  });
}

}  // namespace nupi::bisimulation
