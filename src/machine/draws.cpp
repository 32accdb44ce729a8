#include "machine/draws.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "program/operations.hpp"
#include "program/value_text.hpp"

namespace nupi {
namespace {

void check(const Heap& heap, Distribution distribution, std::span<const Value> arguments) {
  const auto in_order = [&](std::string_view what) {
    if (std::is_gt(compare_values(heap, arguments[0], arguments[1]))) {
      throw ValueError("bad-draw",
                       fmt::format("{}({}, {}) has no values: the first bound is above the second", what,
                                   brief_text(heap, arguments[0]), brief_text(heap, arguments[1])));
    }
  };
  switch (distribution) {
    case Distribution::Bernoulli:
      if (const double p = need_number(heap, arguments[0], "bernoulli"); p < 0 || p > 1) {
        wrong_kind(heap, "bernoulli", "a probability from 0 to 1", arguments[0]);
      }
      break;
    case Distribution::UniformInt:
      for (const Value bound : arguments) need_whole(heap, bound, "uniform_int");
      in_order("uniform_int");
      break;
    case Distribution::OneOf:
      if (need_list(heap, arguments[0], "one_of").empty())
        throw ValueError("bad-draw", "one_of an empty list");
      break;
    case Distribution::Uniform:
      for (const Value bound : arguments) need_number(heap, bound, "uniform");
      in_order("uniform");
      break;
    case Distribution::Exponential:
      if (need_number(heap, arguments[0], "exponential") <= 0)
        wrong_kind(heap, "exponential", "a rate above 0", arguments[0]);
      break;
    case Distribution::Normal:
      need_number(heap, arguments[0], "normal");
      if (need_number(heap, arguments[1], "normal") < 0)
        wrong_kind(heap, "normal", "a deviation of 0 or more", arguments[1]);
      break;
  }
}

// Unsigned, so that the widest range does not overflow.
std::uint64_t width(const Heap& heap, std::span<const Value> bounds) {
  return static_cast<std::uint64_t>(heap.as_whole(bounds[1])) -
         static_cast<std::uint64_t>(heap.as_whole(bounds[0]));
}

Value above(Heap& heap, Value first, std::uint64_t offset) {
  return heap.whole(static_cast<std::int64_t>(static_cast<std::uint64_t>(heap.as_whole(first)) + offset));
}

}  // namespace

Value sample(Heap& heap, Distribution distribution, std::span<const Value> arguments, Random& random) {
  check(heap, distribution, arguments);
  const auto number = [&](std::size_t i) { return heap.as_number(arguments[i]); };
  switch (distribution) {
    case Distribution::Bernoulli: return Value::boolean(random.unit() < number(0));
    case Distribution::UniformInt: {
      const std::uint64_t last = width(heap, arguments);
      return above(heap, arguments[0], last == UINT64_MAX ? random.next() : random.below(last + 1));
    }
    case Distribution::OneOf: return heap.items(arguments[0])[random.below(heap.items(arguments[0]).size())];
    case Distribution::Uniform: return heap.number(std::lerp(number(0), number(1), random.unit()));
    case Distribution::Exponential: return heap.number(random.exponential() / number(0));
    default: return heap.number(number(0) + number(1) * random.normal());
  }
}

std::optional<std::vector<Value>> outcomes(Heap& heap, Distribution distribution,
                                           std::span<const Value> arguments) {
  check(heap, distribution, arguments);
  std::vector<Value> values;
  if (distribution == Distribution::Bernoulli) {
    for (const Value truth : {kFalse, kTrue}) {
      if (can_give(heap, distribution, arguments, truth)) values.push_back(truth);
    }
  } else if (distribution == Distribution::UniformInt) {
    if (width(heap, arguments) >= kMaxListLength) {
      throw ValueError("draw-limit", fmt::format("this draw has more than {} values", kMaxListLength),
                       Fault::Limit);
    }
    for (std::uint64_t i = 0; i <= width(heap, arguments); ++i)
      values.push_back(above(heap, arguments[0], i));
  } else if (distribution == Distribution::OneOf) {
    std::unordered_set<std::uint64_t> seen;
    for (const Value item : heap.items(arguments[0])) {
      if (seen.insert(item.bits()).second) values.push_back(item);
    }
  } else {
    return std::nullopt;
  }
  return values;
}

bool can_give(const Heap& heap, Distribution distribution, std::span<const Value> arguments, Value value) {
  check(heap, distribution, arguments);
  const auto between = [&] {
    return std::is_lteq(compare_values(heap, arguments[0], value)) &&
           std::is_lteq(compare_values(heap, value, arguments[1]));
  };
  switch (distribution) {
    case Distribution::Bernoulli:
      return (value == kTrue && heap.as_number(arguments[0]) > 0) ||
             (value == kFalse && heap.as_number(arguments[0]) < 1);
    case Distribution::UniformInt: return value.is_whole() && between();
    case Distribution::OneOf: return std::ranges::count(heap.items(arguments[0]), value) > 0;
    case Distribution::Uniform: return value.is_number() && between();
    case Distribution::Exponential: return value.is_number() && heap.as_number(value) >= 0;
    default: return value.is_number() && (arguments[1] != Value::small(0) || value == arguments[0]);
  }
}

}  // namespace nupi
