// The nearest name for a typo.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nupi {

// In any script that has capitals.
bool starts_with_capital(std::string_view name);

// The characters to add, drop, change or swap with a neighbour, with case ignored.
std::size_t edit_distance(std::string_view a, std::string_view b);

// Suggests from a list of names, which must outlive it. Its total work is bounded: once that is spent, as in
// a huge file with thousands of errors, it suggests nothing.
class Speller {
 public:
  void add(std::string_view name) { names_.push_back(name); }
  // Another name that differs in at most a third of the characters.
  std::optional<std::string_view> nearest(std::string_view word);
  // "; did you mean 'name'?", or nothing.
  std::string hint(std::string_view word);

 private:
  std::vector<std::string_view> names_;
  std::size_t work_ = 0;
};

}  // namespace nupi
