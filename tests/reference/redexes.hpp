// Which prefixes of a soup can act, alone or in pairs.
#pragma once

#include <array>

#include "reference/unfold.hpp"

namespace nupi::reference {

// One level of the way down to a prefix.
struct Turn {
  const Soup* soup = nullptr;
  const Part* part = nullptr;
  std::size_t side = 0;  // The branch or copy of `part` in which the way goes on.

  bool operator==(const Turn&) const = default;
};

using Path = std::vector<Turn>;  // Its last part is the prefix.

struct Redex {
  Path actor;     // A silent prefix or an output.
  Path receiver;  // Empty unless it is a communication.
  // False for a further way to take a pair that is counted already: across two copies of a replication.
  bool counts = true;
};

// Two copies of each replication are unfolded, as a step has no more than two sides.
struct Copies {
  std::array<Soup, 2> soups;
  bool make_names = false;
  std::array<std::vector<Call>, 2> calls;  // They count as made when the copy is used.
};

// It points into the soup, which must outlive it.
class Redexes {
 public:
  Redexes(const Soup& soup, Unfolder& unfold);

  std::vector<Path> prefixes;
  std::vector<Redex> all;  // With the timers that are not due yet, but without what has a rate of 0.
  std::map<const Part*, Copies> copies;

 private:
  void find_prefixes(const Soup& soup, const Path& above, Unfolder& unfold);
  void find_pairs(const Source& source);
  [[nodiscard]] bool copies_matter(const Redex& pair, std::size_t fork) const;
};

}  // namespace nupi::reference
