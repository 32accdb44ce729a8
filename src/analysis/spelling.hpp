// The nearest name for a typo.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nupi {

// In any script that has capitals.
bool starts_with_capital(std::string_view name);

// The characters to add, drop, change or swap with a neighbour, with case ignored.
std::size_t edit_distance(std::string_view a, std::string_view b);

// Whether one name looks like a slip for the other: by its case alone, or by one edit in a longer name. Names
// that differ in a digit or a prime are members of a series.
bool is_near_miss(std::string_view a, std::string_view b);

// Suggests from a list of names, which must outlive it. Its total work is bounded: once that is spent, as in
// a huge file with thousands of errors, it suggests nothing.
class Speller {
 public:
  void add(std::string_view name) { names_.push_back(name); }
  // Another name that differs in at most a third of the characters.
  std::optional<std::string_view> nearest(std::string_view word);
  // The first name that the word is a near miss of, and that `accept` takes.
  std::optional<std::string_view> misspelt(std::string_view word,
                                           const std::function<bool(std::string_view)>& accept = {});
  // "; did you mean 'name'?", or nothing.
  std::string hint(std::string_view word);

 private:
  bool may_compare(std::string_view a, std::string_view b);

  std::vector<std::string_view> names_;
  std::size_t work_ = 0;
};

}  // namespace nupi
