#include "program/expressions.hpp"

#include "analysis/builtins.hpp"

namespace nupi {
namespace {

Op op_for(OperatorKind kind) {
  switch (kind) {
    case OperatorKind::Add: return Op::Add;
    case OperatorKind::Subtract: return Op::Subtract;
    case OperatorKind::Multiply: return Op::Multiply;
    case OperatorKind::FloorDivide: return Op::FloorDivide;
    case OperatorKind::Modulo: return Op::Modulo;
    default: return Op::Operate;
  }
}

bool is_logic(std::optional<OperatorKind> kind) {
  return kind == OperatorKind::And || kind == OperatorKind::Or;
}

bool is_equality(OperatorKind kind) { return kind == OperatorKind::Equal || kind == OperatorKind::NotEqual; }

// The jump that is taken when `left kind right` has the wanted truth.
Instruction comparison_jump(bool wanted, OperatorKind kind, Operand left, Operand right) {
  if (is_equality(kind)) {
    return {.op = (kind == OperatorKind::Equal) == wanted ? Op::JumpIfEqual : Op::JumpIfUnequal,
            .b = left,
            .c = right};
  }
  bool strict = kind == OperatorKind::Less || kind == OperatorKind::Greater;
  if (kind == OperatorKind::Greater || kind == OperatorKind::GreaterEqual) std::swap(left, right);
  if (wanted) {  // a < b holds unless b <= a does.
    std::swap(left, right);
    strict = !strict;
  }
  return {.op = strict ? Op::JumpUnlessLess : Op::JumpUnlessLessEqual,
          .detail = static_cast<std::uint8_t>(kind),
          .b = left,
          .c = right};
}

}  // namespace

ExpressionCompiler::ExpressionCompiler(Emitter& out)
    : out_(out), terms_(out.terms), functions_(out.program.model->functions.size()) {}

void ExpressionCompiler::compile_functions() {
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    const Function& function = out_.program.model->functions[i];
    functions_[i] = out_.begin_block(function.name, terms_.ids(function.parameters));
    returned(function.body);
  }
}

Address ExpressionCompiler::compile_query(const Query& query, Symbol declaration) {
  const Address entry = out_.begin_block(declaration, query.variables);
  for (const ExprId hole : query.holes) holes_[hole] = out_.take_registers();
  returned(query.expression);
  holes_.clear();
  return entry;
}

Operand ExpressionCompiler::value(ExprId id) {
  if (const auto hole = holes_.find(id); hole != holes_.end()) return hole->second;
  const Expr& expr = terms_.exprs[id];
  Heap& heap = out_.program.heap;
  switch (expr.kind) {
    case ExprKind::Integer: return out_.constant(heap.whole(expr.integer));
    case ExprKind::Real: return out_.constant(heap.number(expr.real));
    case ExprKind::Boolean: return out_.constant(Value::boolean(expr.integer != 0));
    case ExprKind::Text: return out_.constant(Value::tagged(Value::Tag::Text, expr.name));
    case ExprKind::Public: return out_.constant(Value::name(out_.public_name(expr.name)));
    case ExprKind::Param: return ~static_cast<Operand>(expr.target);
    case ExprKind::Variable: return out_.location(expr.target);
    default: break;
  }
  const Operand target = out_.take_registers();
  into(target, id);
  out_.top = target + 1;
  return target;
}

std::vector<Operand> ExpressionCompiler::values(Slice ids) {
  std::vector<Operand> operands;
  operands.reserve(ids.size);
  for (const ExprId id : terms_.ids(ids)) operands.push_back(value(id));
  return operands;
}

// The target is the top register.
void ExpressionCompiler::into(Operand target, ExprId id) {
  const Expr& expr = terms_.exprs[id];
  const auto operands = terms_.ids(expr.operands);
  switch (expr.kind) {
    case ExprKind::Now: out_.emit({.op = Op::Now, .a = target}, expr.span); break;
    case ExprKind::List:
    case ExprKind::Range:
    case ExprKind::Comprehension: list(target, id); break;
    case ExprKind::Index: {
      const auto parts = values(expr.operands);
      out_.emit({.op = Op::Index, .a = target, .b = parts[0], .c = parts[1]}, expr.span);
      break;
    }
    case ExprKind::Negate: {
      const auto detail = static_cast<std::uint8_t>(OperatorKind::Subtract);
      out_.emit({.op = Op::Subtract,
                 .detail = detail,
                 .a = target,
                 .b = out_.constant(Value::small(0)),
                 .c = value(operands[0])},
                expr.span);
      break;
    }
    case ExprKind::Not: truth(target, id); break;
    case ExprKind::Chain:
      if (is_logic(first_operator(expr))) {
        truth(target, id);
      } else {
        chain(target, expr);
      }
      break;
    case ExprKind::If: {
      std::vector<Address> exits;
      for (std::size_t i = 0; i + 1 < operands.size(); i += 2) {
        const auto otherwise = condition(operands[i]);
        out_.move(target, value(operands[i + 1]), expr.span);
        exits.push_back(out_.emit({.op = Op::Jump}, expr.span));
        land(otherwise);
        out_.top = target + 1;
      }
      out_.move(target, value(operands.back()), expr.span);
      land(exits);
      break;
    }
    case ExprKind::Let:
      out_.bind(expr.target, value(operands[0]));
      out_.move(target, value(operands[1]), expr.span);
      break;
    case ExprKind::FunctionCall:
      out_.top = target;
      out_.call(functions_[expr.target], values(expr.operands), target, false, expr.span);
      break;
    case ExprKind::BuiltinCall: {
      const auto arguments = values(expr.operands);
      const auto builtin = static_cast<Builtin>(expr.target);
      if (builtin == Builtin::Sort) announce(Comparing::ItemsInOrder, arguments[0], arguments[0], expr.span);
      if (builtin == Builtin::Contains || builtin == Builtin::Remove)
        announce(Comparing::ItemsWithValue, arguments[0], arguments[1], expr.span);
      out_.emit({.op = Op::Builtin,
                 .detail = static_cast<std::uint8_t>(expr.target),
                 .a = target,
                 .b = static_cast<std::int32_t>(arguments.size()),
                 .c = out_.operand_list(arguments)},
                expr.span);
      break;
    }
    default: throw std::logic_error("an expression was not resolved");
  }
}

void ExpressionCompiler::returned(ExprId id) {
  const Expr& expr = terms_.exprs[id];
  const auto operands = terms_.ids(expr.operands);
  const Operand top = out_.top;
  if (expr.kind == ExprKind::If) {
    for (std::size_t i = 0; i + 1 < operands.size(); i += 2) {
      const auto otherwise = condition(operands[i]);
      returned(operands[i + 1]);
      land(otherwise);
    }
    returned(operands.back());
  } else if (expr.kind == ExprKind::Let) {
    out_.bind(expr.target, value(operands[0]));
    returned(operands[1]);
  } else if (expr.kind == ExprKind::FunctionCall) {
    out_.call(functions_[expr.target], values(expr.operands), top, true, expr.span);
  } else {
    out_.emit({.op = Op::ReturnValue, .b = value(id)}, expr.span);
  }
  out_.top = top;
}

void ExpressionCompiler::chain(Operand target, const Expr& expr) {
  const auto operands = terms_.ids(expr.operands);
  const auto operators = terms_.operators(expr);
  Operand left = value(operands[0]);
  for (std::size_t i = 0; i < operators.size(); ++i) {
    const OperatorKind kind = operators[i].kind;
    const Operand right = value(operands[i + 1]);
    if (is_equality(kind)) announce(Comparing::Values, left, right, operators[i].span);
    out_.emit(
        {.op = op_for(kind), .detail = static_cast<std::uint8_t>(kind), .a = target, .b = left, .c = right},
        operators[i].span);
    left = target;
    out_.top = target + 1;
  }
}

void ExpressionCompiler::truth(Operand target, ExprId id) {
  const Span span = terms_.exprs[id].span;
  out_.move(target, out_.constant(kFalse), span);
  const auto otherwise = condition(id);
  out_.move(target, out_.constant(kTrue), span);
  land(otherwise);
}

void ExpressionCompiler::list(Operand target, ExprId id) {
  const Expr& expr = terms_.exprs[id];
  const auto operands = terms_.ids(expr.operands);
  const auto append = [&](Operand item) { out_.emit({.op = Op::Append, .b = item}, expr.span); };
  out_.emit({.op = Op::BeginList, .a = target}, expr.span);
  if (expr.kind == ExprKind::List) {
    for (const ExprId item : operands) {
      append(value(item));
      out_.top = target + 1;
    }
  } else if (expr.kind == ExprKind::Range) {
    const Loop loop = begin_loop(id);
    append(loop.item);
    end_loop(loop.start);
  } else {
    const Loop loop = begin_loop(operands[1]);
    out_.bind(expr.target, loop.item);
    const auto skipped = operands.size() > 2 ? condition(operands[2]) : std::vector<Address>();
    append(value(operands[0]));
    land(skipped);
    end_loop(loop.start);
  }
  out_.emit({.op = Op::EndList, .a = target}, expr.span);
}

ExpressionCompiler::Loop ExpressionCompiler::begin_loop(ExprId over) {
  const Expr& expr = terms_.exprs[over];
  const Operand state = out_.take_registers(4);
  if (expr.kind == ExprKind::Range) {
    const auto ends = values(expr.operands);
    out_.emit({.op = Op::BeginRange, .a = state, .b = ends[0], .c = ends[1]}, expr.span);
  } else {
    out_.emit({.op = Op::BeginEach, .a = state, .b = value(over)}, expr.span);
  }
  out_.top = state + 4;
  return {out_.emit({.op = Op::Jump, .b = state}, expr.span), state + 3};
}

// A loop begins with a jump to its end, so that each round takes one jump.
void ExpressionCompiler::end_loop(Address start) {
  out_.land(start);
  out_.emit({.op = Op::Next, .a = static_cast<std::int32_t>(start + 1), .b = out_.program.code[start].b},
            out_.program.origins[start].span);
}

std::vector<Address> ExpressionCompiler::condition(ExprId id) {
  std::vector<Address> jumps;
  jump_if(false, id, jumps);
  return jumps;
}

void ExpressionCompiler::jump_if(bool wanted, ExprId id, std::vector<Address>& jumps) {
  const Expr& expr = terms_.exprs[id];
  const auto kind = first_operator(expr);
  const Operand top = out_.top;
  if (expr.kind == ExprKind::Not) {
    jump_if(!wanted, terms_.ids(expr.operands)[0], jumps);
  } else if (is_logic(kind)) {
    jump_on_logic(wanted, expr, jumps);
  } else if (kind && *kind >= OperatorKind::Equal && *kind <= OperatorKind::GreaterEqual) {
    const auto sides = values(expr.operands);
    if (is_equality(*kind)) announce(Comparing::Values, sides[0], sides[1], terms_.operators(expr)[0].span);
    jumps.push_back(
        out_.emit(comparison_jump(wanted, *kind, sides[0], sides[1]), terms_.operators(expr)[0].span));
  } else {
    jumps.push_back(out_.emit({.op = Op::JumpIf, .detail = static_cast<std::uint8_t>(wanted), .b = value(id)},
                              expr.span));
  }
  out_.top = top;
}

void ExpressionCompiler::jump_on_logic(bool wanted, const Expr& chain, std::vector<Address>& jumps) {
  const auto operands = terms_.ids(chain.operands);
  const bool decisive = first_operator(chain) == OperatorKind::Or;  // The truth that ends the chain early.
  std::vector<Address> past;
  for (const ExprId operand : operands.first(operands.size() - 1)) {
    jump_if(decisive, operand, decisive == wanted ? jumps : past);
  }
  jump_if(wanted, operands.back(), jumps);
  land(past);
}

void ExpressionCompiler::announce(Comparing how, Operand left, Operand right, Span span) {
  if (out_.program.has_environment)
    out_.emit({.op = Op::Compare, .detail = static_cast<std::uint8_t>(how), .b = left, .c = right}, span);
}

void ExpressionCompiler::land(const std::vector<Address>& jumps) {
  for (const Address jump : jumps) out_.land(jump);
}

std::optional<OperatorKind> ExpressionCompiler::first_operator(const Expr& expr) const {
  if (expr.kind != ExprKind::Chain) return std::nullopt;
  return terms_.operators(expr)[0].kind;
}

}  // namespace nupi
