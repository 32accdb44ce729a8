#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "program/operations.hpp"
#include "program/value_text.hpp"

namespace nupi {
namespace {

std::string_view name_of(Builtin builtin) { return kBuiltins[static_cast<std::size_t>(builtin)].name; }

void need_items(std::size_t length, Builtin builtin) {
  if (length == 0) throw ValueError("empty-list", fmt::format("{} of an empty list", name_of(builtin)));
}

// tail, take and drop.
Value cut(Heap& heap, Builtin builtin, std::span<const Value> arguments) {
  const std::size_t length = need_length(heap, arguments[0], name_of(builtin));
  if (builtin == Builtin::Tail) need_items(length, builtin);
  const std::int64_t count = builtin == Builtin::Tail ? 1 : need_whole(heap, arguments[1], name_of(builtin));
  if (count < 0) wrong_kind(heap, name_of(builtin), "a count of 0 or more", arguments[1]);
  const std::size_t at = std::min(static_cast<std::size_t>(count), length);
  return builtin == Builtin::Take ? heap.slice(arguments[0], 0, at)
                                  : heap.slice(arguments[0], at, length - at);
}

// sort, reverse and remove.
Value rearrange(Heap& heap, Builtin builtin, std::span<const Value> arguments) {
  const auto kept = need_list(heap, arguments[0], name_of(builtin));
  thread_local std::vector<Value> items;
  items.assign(kept.begin(), kept.end());
  if (builtin == Builtin::Reverse) std::ranges::reverse(items);
  if (builtin == Builtin::Remove) std::erase(items, arguments[1]);
  if (builtin == Builtin::Sort) {
    const auto before = [&](Value a, Value b) {
      return Value::both_small(a, b) ? a.as_small() < b.as_small() : std::is_lt(compare_values(heap, a, b));
    };
    // Numbers that compare equal are the same, so any sort is stable, and this one allocates nothing.
    if (std::ranges::all_of(items, [](Value item) { return item.is_small(); })) {
      std::ranges::sort(items, [](Value a, Value b) { return a.as_small() < b.as_small(); });
    } else if (!std::ranges::is_sorted(items, before)) {
      std::ranges::stable_sort(items, before);
    }
  }
  return heap.list(items);
}

Value extreme(const Heap& heap, Builtin builtin, std::span<const Value> arguments) {
  const auto items = arguments.size() == 1 ? need_list(heap, arguments[0], name_of(builtin)) : arguments;
  need_items(items.size(), builtin);
  Value best = items[0];
  for (const Value item : items) {
    need_number(heap, item, name_of(builtin));
    const std::weak_ordering order = compare_values(heap, item, best);
    if (builtin == Builtin::Min ? std::is_lt(order) : std::is_gt(order)) best = item;
  }
  return best;
}

Value total(Heap& heap, Value list) {
  const std::size_t size = need_list(heap, list, "sum").size();
  Value sum = Value::small(0);
  for (std::size_t i = 0; i < size; ++i)
    sum = apply_operator(heap, OperatorKind::Add, sum, heap.items(list)[i]);
  return sum;
}

// Whole powers are exact, like the rest of whole arithmetic.
Value power(Heap& heap, Value base, Value exponent) {
  const double a = need_number(heap, base, "pow");
  const double b = need_number(heap, exponent, "pow");
  if (!base.is_whole() || !exponent.is_whole() || b < 0) return heap.number(std::pow(a, b));
  Value result = Value::small(1);
  Value square = base;
  try {
    for (std::int64_t left = heap.as_whole(exponent); left > 0; left /= 2) {
      if (left % 2 == 1) result = apply_operator(heap, OperatorKind::Multiply, result, square);
      if (left > 1) square = apply_operator(heap, OperatorKind::Multiply, square, square);
    }
  } catch (const ValueError& error) {
    throw ValueError(error.code, fmt::format("overflow: pow({}, {}) does not fit in 64 bits",
                                             heap.as_whole(base), heap.as_whole(exponent)));
  }
  return result;
}

Value of_one_number(Heap& heap, Builtin builtin, Value value) {
  const double x = need_number(heap, value, name_of(builtin));
  switch (builtin) {
    case Builtin::Abs: return x < 0 ? negate(heap, value) : value;
    case Builtin::Floor: return value.is_whole() ? value : heap.number(std::floor(x));
    case Builtin::Ceil: return value.is_whole() ? value : heap.number(std::ceil(x));
    case Builtin::Round: return value.is_whole() ? value : heap.number(std::round(x));
    case Builtin::Sqrt:
      if (x < 0) wrong_kind(heap, "sqrt", "a number of 0 or more", value);
      return heap.number(std::sqrt(x));
    case Builtin::Log:
      if (x <= 0) wrong_kind(heap, "log", "a number above 0", value);
      return heap.number(std::log(x));
    case Builtin::Exp: return heap.number(std::exp(x));
    case Builtin::Sin: return heap.number(std::sin(x));
    default: return heap.number(std::cos(x));
  }
}

}  // namespace

Value apply_builtin(Heap& heap, Builtin builtin, std::span<const Value> arguments) {
  switch (builtin) {
    case Builtin::Len: return Value::small(static_cast<std::int64_t>(need_length(heap, arguments[0], "len")));
    case Builtin::Contains: {
      const auto items = need_list(heap, arguments[0], "contains");
      return Value::boolean(std::ranges::find(items, arguments[1]) != items.end());
    }
    case Builtin::Head:
      need_items(need_length(heap, arguments[0], "head"), builtin);
      return heap.item(arguments[0], 0);
    case Builtin::Tail:
    case Builtin::Take:
    case Builtin::Drop: return cut(heap, builtin, arguments);
    case Builtin::Sort:
    case Builtin::Reverse:
    case Builtin::Remove: return rearrange(heap, builtin, arguments);
    case Builtin::Sum: return total(heap, arguments[0]);
    case Builtin::Min:
    case Builtin::Max: return extreme(heap, builtin, arguments);
    case Builtin::Pow: return power(heap, arguments[0], arguments[1]);
    default: return of_one_number(heap, builtin, arguments[0]);
  }
}

}  // namespace nupi
