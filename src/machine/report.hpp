// What a machine has left, and what went wrong in it, in words.
#pragma once

#include "machine/machine.hpp"

namespace nupi {

// Processes that wait at one place for the same thing.
struct Waiting {
  DefinitionId definition = kNone;
  Span span;
  std::string text;  // Such as "waits to send on up[3] (up[i + 1]<>, with i = 2)".
  std::uint64_t count = 1;
  bool at_rest = false;
};

struct Leftovers {
  std::vector<Waiting> listed;  // Those that are stuck come first, each kind in source order.
  std::uint64_t stuck = 0;      // Listed or not.
  std::uint64_t at_rest = 0;
};

// Lists at most so many entries, with one for each place before any has two. Collects garbage first.
Leftovers list_leftovers(Machine& machine, std::size_t most_stuck, std::size_t most_at_rest);

// The error, with a note of the step, the time, the seed and the definition.
Diagnostic explain(const RunError& error, const Machine& machine);

}  // namespace nupi
