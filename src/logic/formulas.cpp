#include "logic/formulas.hpp"

#include "program/value_text.hpp"
#include "syntax/print.hpp"

namespace nupi {

std::string Formulas::text(FormulaId id) const {
  const Formula& formula = all[id];
  const Terms& terms = program->model->terms;
  const auto value_of = [&](BinderId variable) {
    const auto binding = std::ranges::find(*formula.bindings, variable, &Binding::variable);
    return binding == formula.bindings->end() ? terms.symbols[terms.binders[variable].name] : binding->text;
  };
  return print_expr(terms, formula.source, {.value_of = value_of});
}

Value run_query(Calculator& calculator, Address entry, std::span<const Binding> bindings,
                std::span<const Value> more) {
  thread_local std::vector<Value> arguments;
  arguments.clear();
  for (const Binding& binding : bindings) {
    const Word* next = binding.value.data();
    arguments.push_back(unflatten(calculator.heap(), next, [](std::uint32_t /*hole*/) { return kSilent; }));
  }
  arguments.insert(arguments.end(), more.begin(), more.end());
  return calculator.call(entry, arguments);
}

bool need_truth(const Program& program, const Heap& heap, Value value, ExprId source) {
  if (value.is(Value::Tag::Boolean)) return value == kTrue;
  throw RunError(
      ValueError("wrong-kind", "a formula needs true or false, but this is " + describe(heap, value)),
      program.model->terms.exprs[source].span, "");
}

bool Judge::holds(FormulaId id, const Facts& facts) {
  const Formula& formula = (*formulas_)[id];
  const auto operand_holds = [&](FormulaId operand) {
    const Formula& part = (*formulas_)[operand];
    return part.kind == FormulaKind::Seen ? facts.tallies[part.index] > 0 : holds(operand, facts);
  };
  switch (formula.kind) {
    case FormulaKind::False: return false;
    case FormulaKind::True: return true;
    case FormulaKind::Seen: return facts.tallies[formula.index] > 0;
    case FormulaKind::Done: return facts.done;
    case FormulaKind::Deadlock: return facts.deadlock;
    case FormulaKind::Not: return !operand_holds(formula.operands[0]);
    case FormulaKind::And: return std::ranges::all_of(formula.operands, operand_holds);
    case FormulaKind::Or: return std::ranges::any_of(formula.operands, operand_holds);
    case FormulaKind::Implies:
      return !operand_holds(formula.operands[0]) || operand_holds(formula.operands[1]);
    default: return compute(formula, facts);
  }
}

bool Judge::compute(const Formula& formula, const Facts& facts) {
  constexpr std::size_t kFew = 8;
  std::array<Value, kFew> few;
  std::vector<Value> many(formula.operands.size() > kFew ? formula.operands.size() : 0);
  const std::span<Value> holes(many.empty() ? few.data() : many.data(), formula.operands.size());
  std::ranges::transform(formula.operands, holes.begin(), [&](FormulaId id) {
    const Formula& hole = (*formulas_)[id];
    return hole.kind == FormulaKind::Count ? Value::small(facts.tallies[hole.index])
                                           : Value::boolean(holds(id, facts));
  });
  const Program& program = *formulas_->program;
  const Value value = run_query(calculator_, program.queries[formula.index], *formula.bindings, holes);
  return need_truth(program, calculator_.heap(), value, formula.source);
}

}  // namespace nupi
