// The distributions of `draw`. Each function throws ValueError on arguments that the distribution cannot
// take.
#pragma once

#include <optional>
#include <vector>

#include "machine/random.hpp"
#include "program/heap.hpp"

namespace nupi {

Value sample(Heap& heap, Distribution distribution, std::span<const Value> arguments, Random& random);

// Every value that the draw can give, once each, or nothing if it is continuous.
std::optional<std::vector<Value>> outcomes(Heap& heap, Distribution distribution,
                                           std::span<const Value> arguments);

bool can_give(const Heap& heap, Distribution distribution, std::span<const Value> arguments, Value value);

}  // namespace nupi
