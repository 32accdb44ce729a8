// What a test hears: the channels that it listens to, and which line a message there belongs to.
#pragma once

#include <functional>

#include "analysis/blocks/expansion.hpp"
#include "analysis/blocks/overlaps.hpp"

namespace nupi {

// A channel that the test listens to. On a strict one, a message that no line speaks of is a failure.
struct Ear {
  const TestMessage* first = nullptr;
  bool strict = false;
};

// One for each channel and arity that an `expect`, `expect no` or `allow` names.
std::vector<Ear> ears_of(const Overlaps& overlaps, const std::vector<TestStep>& steps);

// The condition that a message, given as its channel and then its values, fits the pattern.
ExprId match_condition(TermMaker& make, const TestMessage& pattern, const TermMaker::Exprs& message);

// A search that makes room for a message which no open line takes, by moving earlier messages to other lines.
// The *seats* are a list with an item for each line: false, or its message as [channel, values...].
struct Reseating {
  Symbol name;               // Of the definition that searches.
  TermMaker::Names context;  // The variables that the lines and the two outcomes may use.
  std::span<const TestMessage> lines;
  std::vector<std::size_t> contested;  // The lines among which messages move.
  std::function<ProcessId(Symbol seats)> success;
  ProcessId failure;
};

// Defines the search, which takes no step, and returns a call of it.
ProcessId reseat(Expansion& expansion, const Reseating& search, ExprId seats, ExprId message);

}  // namespace nupi
