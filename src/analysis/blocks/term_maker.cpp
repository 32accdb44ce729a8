#include "analysis/blocks/term_maker.hpp"

namespace nupi {

Symbol TermMaker::hidden(const std::string& stem) {
  const auto [entry, is_new] = hidden_.try_emplace(stem);
  if (is_new) {
    std::string text = stem;
    while (terms.symbols.find(text) != kNone) text += '\'';
    entry->second = terms.symbols.intern(text);
  }
  return entry->second;
}

ExprId TermMaker::name(Symbol symbol) { return terms.add(Expr{ExprKind::Identifier, place, symbol}); }

TermMaker::Exprs TermMaker::names(const Names& symbols) {
  Exprs exprs;
  exprs.reserve(symbols.size());
  for (const Symbol symbol : symbols) exprs.push_back(name(symbol));
  return exprs;
}

ExprId TermMaker::integer(std::int64_t value) { return terms.add(Expr{.span = place, .integer = value}); }

ExprId TermMaker::real(double value) {
  return terms.add(Expr{.kind = ExprKind::Real, .span = place, .real = value});
}

ExprId TermMaker::boolean(bool value) {
  return terms.add(Expr{.kind = ExprKind::Boolean, .span = place, .integer = value ? 1 : 0});
}

ExprId TermMaker::compound(ExprKind kind, const Exprs& operands) {
  return terms.add(Expr{.kind = kind, .span = place, .operands = terms.add_ids(operands)});
}

ExprId TermMaker::chain(OperatorKind kind, const Exprs& operands) {
  if (operands.size() == 1) return operands.front();
  const ExprId id = compound(ExprKind::Chain, operands);
  terms.exprs[id].operators = terms.add_operators(std::vector(operands.size() - 1, Operator{kind, place}));
  return id;
}

ExprId TermMaker::builtin(Builtin which, const Exprs& arguments) {
  const ExprId id = compound(ExprKind::BuiltinCall, arguments);
  terms.exprs[id].target = static_cast<std::uint32_t>(which);
  terms.exprs[id].name = terms.symbols.intern(kBuiltins.at(static_cast<std::size_t>(which)).name);
  return id;
}

ExprId TermMaker::let(Symbol variable, ExprId value, ExprId body) {
  const ExprId id = compound(ExprKind::Let, {value, body});
  terms.exprs[id].target = terms.add(Binder{variable, place});
  return id;
}

ExprId TermMaker::copy(ExprId id) {
  Expr expr = terms.exprs[id];
  Exprs operands(terms.ids(expr.operands).begin(), terms.ids(expr.operands).end());
  for (ExprId& operand : operands) operand = copy(operand);
  expr.operands = terms.add_ids(operands);
  if (binds_target(expr.kind)) expr.target = terms.add(Binder(terms.binders[expr.target]));
  return terms.add(expr);
}

ProcessId TermMaker::nil() { return terms.add(Process{.span = place}); }

ProcessId TermMaker::call(Symbol definition, const Exprs& arguments) {
  return terms.add(Process{.kind = ProcessKind::CallOrInput,
                           .span = place,
                           .name = definition,
                           .arguments = terms.add_ids(arguments)});
}

ProcessId TermMaker::input(ExprId channel, const Names& variables, ProcessId next) {
  return link(ProcessKind::Input, channel, next, variables);
}

ProcessId TermMaker::output(ExprId channel, const Exprs& values, ProcessId next) {
  const ProcessId id = link(ProcessKind::Output, channel, next);
  terms.processes[id].arguments = terms.add_ids(values);
  return id;
}

ProcessId TermMaker::link(ProcessKind kind, ExprId subject, ProcessId next, const Names& variables) {
  return terms.add(
      Process{.kind = kind, .span = place, .subject = subject, .binders = binders(variables), .next = next});
}

ProcessId TermMaker::restrict(const Names& fresh, ProcessId next) {
  if (fresh.empty()) return next;
  const ProcessId id = link(ProcessKind::New, kNone, next, fresh);
  terms.processes[id].arguments = terms.add_ids(Exprs(fresh.size(), kNone));
  return id;
}

ProcessId TermMaker::when(ExprId condition, ProcessId then, ProcessId otherwise) {
  const ProcessId id = link(ProcessKind::If, condition, otherwise);
  terms.processes[id].parts = terms.add_ids({&then, 1});
  return id;
}

ProcessId TermMaker::sequence(ProcessId first, ProcessId next) {
  terms.processes[first].bracketed = true;
  const ProcessId id = link(ProcessKind::Sequence, kNone, next);
  terms.processes[id].parts = terms.add_ids({&first, 1});
  return id;
}

ProcessId TermMaker::join(ProcessKind kind, const std::vector<ProcessId>& parts) {
  if (parts.size() == 1) return parts.front();
  return terms.add(Process{.kind = kind, .span = place, .parts = terms.add_ids(parts)});
}

Slice TermMaker::binders(const Names& variables) {
  std::vector<BinderId> ids;
  ids.reserve(variables.size());
  for (const Symbol variable : variables) ids.push_back(terms.add(Binder{variable, place}));
  return terms.add_ids(ids);
}

Definition TermMaker::definition(Symbol defined, const Names& parameters, ProcessId body) {
  return {.name = defined, .span = place, .parameters = binders(parameters), .body = body};
}

}  // namespace nupi
