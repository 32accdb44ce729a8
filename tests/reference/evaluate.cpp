#include "reference/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/builtins.hpp"

namespace nupi::reference {
namespace {

using Kind = Value::Kind;
using Wide = __int128_t;

constexpr Wide kLongestRange = 10'000;

Value exact(Wide value) {
  if (value < INT64_MIN || value > INT64_MAX) throw Fault("overflow");
  return integer(static_cast<std::int64_t>(value));
}

bool less(const Value& a, const Value& b) {
  if (a.kind == b.kind) {
    if (a.kind == Kind::Integer) return a.integer < b.integer;
    if (a.kind == Kind::Text) return a.text < b.text;
    if (a.kind == Kind::List) return std::ranges::lexicographical_compare(a.items, b.items, less);
  }
  return as_number(a) < as_number(b);
}

Value whole_arithmetic(OperatorKind kind, Wide a, Wide b) {
  if (kind == OperatorKind::Add) return exact(a + b);
  if (kind == OperatorKind::Subtract) return exact(a - b);
  if (kind == OperatorKind::Multiply) return exact(a * b);
  if (b == 0) throw Fault("division by zero");
  const Wide remainder = (a % b + b) % b;
  if (kind == OperatorKind::Modulo) return exact(remainder);
  if (kind == OperatorKind::FloorDivide || remainder == 0) return exact((a - remainder) / b);
  return number(static_cast<double>(a) / static_cast<double>(b));
}

Value arithmetic(OperatorKind kind, const Value& left, const Value& right) {
  if (left.kind == Kind::Integer && right.kind == Kind::Integer)
    return whole_arithmetic(kind, left.integer, right.integer);
  const double a = as_number(left);
  const double b = as_number(right);
  switch (kind) {
    case OperatorKind::Add: return number(a + b);
    case OperatorKind::Subtract: return number(a - b);
    case OperatorKind::Multiply: return number(a * b);
    case OperatorKind::Divide: return number(a / b);
    case OperatorKind::FloorDivide: return number(std::floor(a / b));
    default: return number(a - b * std::floor(a / b));
  }
}

Value operate(OperatorKind kind, Value a, const Value& b) {
  switch (kind) {
    case OperatorKind::Or:
    case OperatorKind::And: return boolean(as_boolean(b));  // `a` did not decide it.
    case OperatorKind::Equal: return boolean(a == b);
    case OperatorKind::NotEqual: return boolean(a != b);
    case OperatorKind::Less: return boolean(less(a, b));
    case OperatorKind::LessEqual: return boolean(!less(b, a));
    case OperatorKind::Greater: return boolean(less(b, a));
    case OperatorKind::GreaterEqual: return boolean(!less(a, b));
    case OperatorKind::Concat:
      a.items.insert(as_list(a).end(), as_list(b).begin(), as_list(b).end());
      return a;
    default: return arithmetic(kind, a, b);
  }
}

Value subscript(const Value& base, const Value& index) {
  if (base.kind != Kind::List) {
    root_name(base);
    return {.kind = Kind::Indexed, .items = {base, index}};
  }
  if (as_integer(index) < 0 || index.integer >= std::ssize(base.items)) throw Fault("no such item");
  return base.items[index.integer];
}

Value range(Wide first, Wide last) {
  if (last - first > kLongestRange) throw Unsupported("a long range");
  Values items;
  for (Wide i = first; i <= last; ++i) items.push_back(exact(i));
  return list(items);
}

// Only the functions that the language's definition names.
Value call_builtin(Builtin builtin, const Values& arguments) {
  const Value& first = arguments[0];
  switch (builtin) {
    case Builtin::Len: return integer(std::ssize(as_list(first)));
    case Builtin::Contains: return boolean(std::ranges::count(as_list(first), arguments[1]) > 0);
    case Builtin::Sort: {
      Values items = as_list(first);
      std::ranges::sort(items, less);
      return list(items);
    }
    case Builtin::Min: return std::ranges::min(arguments.size() > 1 ? arguments : as_list(first), less);
    case Builtin::Max: return std::ranges::max(arguments.size() > 1 ? arguments : as_list(first), less);
    case Builtin::Abs: return as_number(first) < 0 ? arithmetic(OperatorKind::Subtract, {}, first) : first;
    default: throw Unsupported("a further built-in function");
  }
}

Value chain(const Evaluator& evaluate, const Expr& expr, const Bindings& bindings) {
  const auto operands = evaluate.model.terms.ids(expr.operands);
  Value value = evaluate(operands[0], bindings);
  std::size_t next = 1;
  for (const Operator& op : evaluate.model.terms.operators(expr)) {
    if (op.kind == OperatorKind::Or && as_boolean(value)) break;
    if (op.kind == OperatorKind::And && !as_boolean(value)) break;
    value = operate(op.kind, value, evaluate(operands[next++], bindings));
  }
  return value;
}

Value comprehension(const Evaluator& evaluate, const Expr& expr, Bindings bindings) {
  const auto operands = evaluate.model.terms.ids(expr.operands);
  const Value source = evaluate(operands[1], bindings);
  Values items;
  for (const Value& item : as_list(source)) {
    bindings[expr.target] = item;
    if (operands.size() < 3 || as_boolean(evaluate(operands[2], bindings)))
      items.push_back(evaluate(operands[0], bindings));
  }
  return list(items);
}

Value public_name(const Evaluator& evaluate, Symbol name) {
  Value value{.kind = Kind::Public, .real = kInstant, .text = evaluate.model.terms.symbols[name]};
  for (const RatedChannel& channel : evaluate.model.rated_channels)
    if (channel.name == name) value.real = evaluate.rate(channel.rate, {});
  return value;
}

}  // namespace

Value Evaluator::operator()(ExprId id, const Bindings& bindings) const {
  const Expr& expr = model.terms.exprs[id];
  const auto operand = [&](std::size_t i) { return (*this)(model.terms.ids(expr.operands)[i], bindings); };
  switch (expr.kind) {
    case ExprKind::Integer: return integer(expr.integer);
    case ExprKind::Real: return number(expr.real);
    case ExprKind::Boolean: return boolean(expr.integer != 0);
    case ExprKind::Text: return {.kind = Kind::Text, .text = model.terms.symbols[expr.name]};
    case ExprKind::Now: return number(static_cast<double>(now) / kTicksPerUnit);
    case ExprKind::List: return list(all(expr.operands, bindings));
    case ExprKind::Range: return range(as_integer(operand(0)), as_integer(operand(1)));
    case ExprKind::Comprehension: return comprehension(*this, expr, bindings);
    case ExprKind::Index: return subscript(operand(0), operand(1));
    case ExprKind::Negate: return arithmetic(OperatorKind::Subtract, {}, operand(0));
    case ExprKind::Not: return boolean(!as_boolean(operand(0)));
    case ExprKind::Chain: return chain(*this, expr, bindings);
    case ExprKind::If:
      for (std::size_t i = 0; i + 1 < expr.operands.size; i += 2)
        if (as_boolean(operand(i))) return operand(i + 1);
      return operand(expr.operands.size - 1);
    case ExprKind::Let: {
      Bindings inner = bindings;
      inner[expr.target] = operand(0);
      return (*this)(model.terms.ids(expr.operands)[1], inner);
    }
    case ExprKind::Variable: return bindings.at(expr.target);
    case ExprKind::Param: return (*this)(model.params[expr.target].value, {});
    case ExprKind::Public: return public_name(*this, expr.name);
    case ExprKind::FunctionCall: {
      const Function& function = model.functions[expr.target];
      return (*this)(function.body, bind(function.parameters, all(expr.operands, bindings)));
    }
    case ExprKind::BuiltinCall:
      return call_builtin(static_cast<Builtin>(expr.target), all(expr.operands, bindings));
    default: throw Unsupported("an expression that no run evaluates");
  }
}

Values Evaluator::all(Slice ids, const Bindings& bindings) const {
  Values values;
  for (const ExprId id : model.terms.ids(ids)) values.push_back((*this)(id, bindings));
  return values;
}

double Evaluator::rate(ExprId id, const Bindings& bindings) const {
  if (id == kNone) return kInstant;
  const double value = as_number((*this)(id, bindings));
  if (value < 0) throw Fault("a negative rate");
  return value;
}

Bindings Evaluator::bind(Slice binders, const Values& values, Bindings outer) const {
  for (std::size_t i = 0; i < values.size(); ++i) outer[model.terms.ids(binders)[i]] = values[i];
  return outer;
}

}  // namespace nupi::reference
