#include "program/operations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "program/flat_value.hpp"
#include "program/value_text.hpp"
#include "syntax/operators.hpp"

namespace nupi {
namespace {

// Every operation on reals asks for this, so the texts are made when compiling.
std::string_view quoted(OperatorKind kind) {
  static constexpr auto kQuoted = [] {
    std::array<std::array<char, 6>, kOperatorSigns.size()> texts{};
    for (std::size_t i = 0; i < texts.size(); ++i)
      texts[i][0] = *std::ranges::copy(kOperatorSigns[i], texts[i].begin() + 1).out = '\'';
    return texts;
  }();
  return {kQuoted[static_cast<std::size_t>(kind)].data(), sign_of(kind).size() + 2};
}

std::weak_ordering compare_numbers(const Heap& heap, Value left, Value right) {
  if (left.is_whole() && right.is_whole()) return heap.as_whole(left) <=> heap.as_whole(right);
  if (left == right) return std::weak_ordering::equivalent;
  const double a = heap.as_number(left);
  const double b = heap.as_number(right);
  // Different numbers round to one double only at 2^63, where the real is the larger.
  const bool less = a == b ? left.is_whole() : a < b;
  return less ? std::weak_ordering::less : std::weak_ordering::greater;
}

Value whole_arithmetic(Heap& heap, OperatorKind kind, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  bool overflow = false;
  if (kind == OperatorKind::Add) {
    overflow = __builtin_add_overflow(a, b, &result);
  } else if (kind == OperatorKind::Subtract) {
    overflow = __builtin_sub_overflow(a, b, &result);
  } else if (kind == OperatorKind::Multiply) {
    overflow = __builtin_mul_overflow(a, b, &result);
  } else if (b == -1) {  // The one divisor that can overflow.
    overflow = kind != OperatorKind::Modulo && __builtin_sub_overflow(0, a, &result);
  } else if (kind == OperatorKind::Divide && a % b != 0) {
    return heap.number(static_cast<double>(a) / static_cast<double>(b));
  } else {
    result = kind == OperatorKind::Modulo ? floor_modulo(a, b) : floor_divide(a, b);
  }
  if (overflow) {
    throw ValueError("overflow",
                     fmt::format("overflow: {} of {} and {} does not fit in 64 bits", quoted(kind), a, b));
  }
  return heap.whole(result);
}

double real_arithmetic(OperatorKind kind, double a, double b) {
  switch (kind) {
    case OperatorKind::Add: return a + b;
    case OperatorKind::Subtract: return a - b;
    case OperatorKind::Multiply: return a * b;
    case OperatorKind::Divide: return a / b;
    default: break;
  }
  double rest = std::fmod(a, b);
  if (rest != 0 && (rest < 0) != (b < 0)) rest += b;
  return kind == OperatorKind::Modulo ? rest : std::round((a - rest) / b);
}

Value concatenate(Heap& heap, Value left, Value right) {
  for (const Value side : {left, right}) need_length(heap, side, "'++'");
  return heap.join(left, right);
}

int sort_rank(const Heap& heap, Value value) {
  if (value.is_number()) return 0;
  if (value.is(Value::Tag::Boolean)) return 1;
  if (value.is(Value::Tag::Text)) return 2;
  if (value.is_list()) return 5;
  if (heap.kind(value.id()) == Heap::NameKind::Indexed) return 4;
  return heap.kind(value.id()) == Heap::NameKind::Public ? 3 : 6;
}

}  // namespace

double need_number(const Heap& heap, Value value, std::string_view what) {
  if (!value.is_number()) wrong_kind(heap, what, "a number", value);
  return heap.as_number(value);
}

std::int64_t need_whole(const Heap& heap, Value value, std::string_view what) {
  if (!value.is_whole()) wrong_kind(heap, what, "a whole number", value);
  return heap.as_whole(value);
}

std::span<const Value> need_list(const Heap& heap, Value value, std::string_view what) {
  need_length(heap, value, what);
  return heap.items(value);
}

std::size_t need_length(const Heap& heap, Value list, std::string_view what) {
  if (!list.is_list()) wrong_kind(heap, what, "a list", list);
  return heap.length(list);
}

double need_rate(const Heap& heap, Value value) {
  constexpr double kMaxRate = 1e100;  // Any sum of such rates is finite.
  const double rate = need_number(heap, value, "a rate");
  if (rate < 0) throw ValueError("bad-rate", fmt::format("a rate cannot be negative, but this is {}", rate));
  if (rate > kMaxRate) throw ValueError("bad-rate", fmt::format("a rate can be at most {}", kMaxRate));
  return rate;
}

Value apply_operator(Heap& heap, OperatorKind kind, Value left, Value right) {
  if (kind == OperatorKind::Equal) return Value::boolean(left == right);
  if (kind == OperatorKind::NotEqual) return Value::boolean(left != right);
  if (kind == OperatorKind::Concat) return concatenate(heap, left, right);

  const double a = need_number(heap, left, quoted(kind));
  const double b = need_number(heap, right, quoted(kind));
  switch (kind) {
    case OperatorKind::Less: return Value::boolean(std::is_lt(compare_numbers(heap, left, right)));
    case OperatorKind::LessEqual: return Value::boolean(std::is_lteq(compare_numbers(heap, left, right)));
    case OperatorKind::Greater: return Value::boolean(std::is_gt(compare_numbers(heap, left, right)));
    case OperatorKind::GreaterEqual: return Value::boolean(std::is_gteq(compare_numbers(heap, left, right)));
    default: break;
  }
  if (kind >= OperatorKind::Divide && b == 0) throw ValueError("division-by-zero", "division by zero");
  if (left.is_whole() && right.is_whole()) {
    return whole_arithmetic(heap, kind, heap.as_whole(left), heap.as_whole(right));
  }
  return heap.number(real_arithmetic(kind, a, b));
}

Value negate(Heap& heap, Value value) {
  return apply_operator(heap, OperatorKind::Subtract, Value::small(0), value);
}

Value item_at(const Heap& heap, Value subject, Value index) {
  if (!subject.is_list()) wrong_kind(heap, "indexing", "a list or a channel", subject);
  const std::int64_t position = need_whole(heap, index, "the index of a list");
  if (position < 0 || std::cmp_greater_equal(position, heap.length(subject))) {
    throw ValueError("bad-index", fmt::format("index {} is outside the list {}, of length {}", position,
                                              brief_text(heap, subject), heap.length(subject)));
  }
  return heap.item(subject, static_cast<std::size_t>(position));
}

Value obstacle(Heap& heap, Value left, Value right) {
  if (heap.serial(left) == 0 && heap.serial(right) == 0) return kFalse;
  std::array<Words, 2> flat;
  flatten(heap, left, flat[0], std::identity());
  flatten(heap, right, flat[1], std::identity());
  const auto [a, b] = first_difference(flat[0], flat[1]);
  if (a.empty() || !(has_mark(a[0], Mark::Hole) || has_mark(b[0], Mark::Hole))) return kFalse;
  std::array starts{a.data(), b.data()};
  const std::array parts{unflatten(heap, starts[0], std::identity()),
                         unflatten(heap, starts[1], std::identity())};
  return Value::name(heap.indexed(kSilent, heap.list(parts)));
}

std::weak_ordering compare_values(const Heap& heap, Value left, Value right) {
  thread_local std::vector<std::pair<Value, Value>> to_compare;
  to_compare.clear();
  for (;; to_compare.pop_back()) {
    std::weak_ordering order = sort_rank(heap, left) <=> sort_rank(heap, right);
    if (std::is_neq(order)) return order;
    if (left.is_number()) {
      order = compare_numbers(heap, left, right);
    } else if (left.is(Value::Tag::Boolean)) {
      order = left.id() <=> right.id();
    } else if (left.is(Value::Tag::Text)) {
      order = heap.symbols()[left.id()] <=> heap.symbols()[right.id()];
    } else if (left == right) {
      order = std::weak_ordering::equivalent;
    } else if (left.is_list()) {
      const auto a = heap.items(left);
      const auto b = heap.items(right);
      to_compare.emplace_back(Value::small(std::ssize(a)), Value::small(std::ssize(b)));
      const auto [x, y] = std::ranges::mismatch(a, b);
      if (x != a.end() && y != b.end() && Value::both_small(*x, *y)) return x->as_small() <=> y->as_small();
      for (auto i = std::min(std::ssize(a), std::ssize(b)); i-- > x - a.begin();)
        to_compare.emplace_back(a[i], b[i]);
    } else if (heap.kind(left.id()) == Heap::NameKind::Indexed) {
      to_compare.emplace_back(heap.index(left.id()), heap.index(right.id()));
      to_compare.emplace_back(Value::name(heap.base(left.id())), Value::name(heap.base(right.id())));
    } else if (heap.kind(left.id()) == Heap::NameKind::Public) {
      order = heap.symbols()[heap.symbol(left.id())] <=> heap.symbols()[heap.symbol(right.id())];
    }
    if (std::is_neq(order) || to_compare.empty()) return order;
    std::tie(left, right) = to_compare.back();
  }
}

}  // namespace nupi
