// What the operators and the built-in functions compute. Each throws ValueError on a wrong value.
#pragma once

#include <compare>
#include <string_view>

#include "analysis/builtins.hpp"
#include "program/heap.hpp"

namespace nupi {

// Any operator but `and` and `or`, which are jumps.
Value apply_operator(Heap& heap, OperatorKind kind, Value left, Value right);
Value negate(Heap& heap, Value value);
// For values that differ first in a private name: the channel kSilent[[a, b]] of the parts that differ. Else
// false.
Value obstacle(Heap& heap, Value left, Value right);
// `xs[i]`, for a subject that is not a channel.
Value item_at(const Heap& heap, Value subject, Value index);
Value apply_builtin(Heap& heap, Builtin builtin, std::span<const Value> arguments);

// These name `what` needed the value when it is of the wrong kind.
double need_number(const Heap& heap, Value value, std::string_view what);
std::int64_t need_whole(const Heap& heap, Value value, std::string_view what);
std::span<const Value> need_list(const Heap& heap, Value value, std::string_view what);
std::size_t need_length(const Heap& heap, Value list, std::string_view what);
double need_rate(const Heap& heap, Value value);

// The order of `sort`: numbers, booleans, texts, public names, lists, then private names. Private names are
// all equivalent, so that no model can tell two states apart that differ by a renaming.
std::weak_ordering compare_values(const Heap& heap, Value left, Value right);

constexpr std::int64_t floor_divide(std::int64_t a, std::int64_t b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

constexpr std::int64_t floor_modulo(std::int64_t a, std::int64_t b) {
  const std::int64_t rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

}  // namespace nupi
