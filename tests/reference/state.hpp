// The reference's states: trees of waiting processes.
#pragma once

#include "reference/evaluate.hpp"

namespace nupi::reference {

struct Part;
using Soup = std::vector<Part>;  // Parts in parallel. Their order means nothing.

// One waiting process.
struct Part {
  enum class Kind : std::uint8_t { Prefix, Replication, Choice, Sequence };

  Kind kind = Kind::Prefix;
  ProcessId place = kNone;  // A Choice has none: its branches say all there is to say.
  Bindings bindings;        // The variables free at `place`; for a Sequence, on its right side.
  std::vector<Soup> inner;  // The two or more branches of a Choice, or the left side of a Sequence.
  Value channel;
  double rate = kInstant;
  Ticks time_left = 0;
  bool lost_garbage = false;  // The left side of this Sequence held garbage, so it never ends.
};

struct State {
  Soup soup;
  Ticks now = 0;
  PrivateName names_made = 0;
};

// The private names in a part's variables, and in those of the parts inside it.
void collect_private_names(const Part& part, std::set<PrivateName>& names);

// Two soups have the same form exactly if they are equal up to order and renaming of private names.
std::string canonical_form(const Soup& soup);

// Quicker, but soups that are equal in that way may still get different forms.
std::string rough_form(const Soup& soup);

}  // namespace nupi::reference
