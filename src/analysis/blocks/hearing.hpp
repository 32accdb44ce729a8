// What a test hears: the channels that it listens to, and whether a message there is one that a line means.
#pragma once

#include "analysis/blocks/expansion.hpp"

namespace nupi {

// A channel that the test listens to. On a strict one, a message that no line speaks of is a failure.
struct Ear {
  const TestMessage* first = nullptr;
  bool strict = false;
};

// One for each channel and arity that an `expect`, `expect no` or `allow` names.
std::vector<Ear> ears_of(const Terms& terms, const std::vector<TestStep>& steps);

// The messages that a step awaits, with those that leave the most values open first.
std::vector<std::size_t> loosest_first(const TestStep& step);

// False if a message on the channel of `heard` can never fit the pattern. `variables` are the test's own.
bool may_match(const Expansion& expansion, const std::set<Symbol>& variables, const TestMessage& pattern,
               const TestMessage& heard);

// The condition that it does fit, where `received` holds its values.
ExprId match_condition(TermMaker& make, const TestMessage& pattern, const TestMessage& heard,
                       const TermMaker::Names& received);

}  // namespace nupi
