#include "stepper/prospects.hpp"

#include "program/operations.hpp"
#include "stepper/names.hpp"
#include "syntax/walk.hpp"

namespace nupi {

Prospects::Prospects(const Scene& scene, Party party, NameId channel)
    : scene_(scene),
      terms_(scene.program().model->terms),
      channel_(channel),
      branch_(scene.soup().frames.branch(party)),
      scratch_(scene.program().heap),
      publics_(public_names(scene.program())) {}

Prospects::Prospect Prospects::of(Frame frame) {
  const Site& site = scene_.soup().frames.site(frame);
  values_.clear();
  joined_.clear();
  for (const BinderId variable : scene_.program().variables_of(site))
    values_[variable] = value_in(scene_.machine(), frame, variable);
  Prospect best;
  search(site.term, best);
  while (!to_search_.empty()) {
    const auto [id, arguments] = std::move(to_search_.back());
    to_search_.pop_back();
    const Definition& definition = scene_.program().model->definitions[id];
    values_.clear();
    for (std::size_t i = 0; i < arguments.size(); ++i)
      values_[terms_.ids(definition.parameters)[i]] = arguments[i];
    search(definition.body, best);
  }
  if (best.chance == Chance::None && holds(frame)) best.chance = Chance::Holds;
  return best;
}

void Prospects::search(ProcessId term, Prospect& best) {
  walk_process(terms_, term, [&](ProcessId id) {
    const Process& process = terms_.processes[id];
    if (process.kind == ProcessKind::Let) values_[terms_.ids(process.binders)[0]] = value_of(process.subject);
    if (process.kind == ProcessKind::Call) call(process);
    if (!complements(process)) return;
    if (const Chance chance = compare(process.subject, channel_); chance > best.chance) best = {chance, id};
  });
}

void Prospects::call(const Process& term) {
  std::vector<Known> arguments;
  for (const ExprId argument : terms_.ids(term.arguments)) arguments.push_back(value_of(argument));
  auto [entry, changed] = joined_.try_emplace(term.target, arguments);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Known& joined = entry->second[i];
    if (!joined || joined == arguments[i]) continue;
    joined.reset();
    changed = true;
  }
  if (changed) to_search_.emplace_back(*entry);
}

bool Prospects::complements(const Process& term) const {
  if (branch_.kind == BranchKind::Input)
    return term.kind == ProcessKind::Output && term.arguments.size == branch_.arity;
  return term.kind == ProcessKind::Input && term.binders.size == branch_.arity;
}

bool Prospects::holds(Frame frame) const {
  const NameId root = scene_.heap().root(channel_);
  return std::ranges::count(private_names_of(scene_.machine(), frame), root) > 0 ||
         std::ranges::any_of(scene_.soup().frames.variables(frame), [&](Value value) {
           return value == Value::name(root) || value == Value::name(channel_);
         });
}

Prospects::Known Prospects::value_of(ExprId id) {
  const Expr& expr = terms_.exprs[id];
  switch (expr.kind) {
    case ExprKind::Variable: return values_[expr.target];
    case ExprKind::Param: return scene_.program().constants[expr.target];
    case ExprKind::Public:
      return publics_.contains(expr.name) ? Known(Value::name(publics_[expr.name])) : Known();
    case ExprKind::Integer:
      return Value::fits_small(expr.integer) ? Known(Value::small(expr.integer)) : Known();
    case ExprKind::Chain: return arithmetic(expr);
    default: return std::nullopt;
  }
}

// Small whole numbers are the same in every heap.
Prospects::Known Prospects::arithmetic(const Expr& chain) {
  const auto operands = terms_.ids(chain.operands);
  Known result = value_of(operands[0]);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    const OperatorKind kind = terms_.operators(chain)[i - 1].kind;
    const Known right = value_of(operands[i]);
    if (kind < OperatorKind::Add || !result || !right || !Value::both_small(*result, *right))
      return std::nullopt;
    try {
      result = apply_operator(scratch_, kind, *result, *right);
    } catch (const ValueError&) {
      return std::nullopt;
    }
  }
  return result && result->is_small() ? result : std::nullopt;
}

// An index that is not known yet might be any. A channel that is not known yet does not count.
Prospects::Chance Prospects::compare(ExprId subject, NameId channel) {
  const Heap& heap = scene_.heap();
  const Expr& expr = terms_.exprs[subject];
  if (expr.kind != ExprKind::Index)
    return value_of(subject) == Value::name(channel) ? Chance::Named : Chance::None;
  if (heap.kind(channel) != Heap::NameKind::Indexed) return Chance::None;
  const auto operands = terms_.ids(expr.operands);
  const Known index = value_of(operands[1]);
  if (index && *index != heap.index(channel)) return Chance::None;
  return std::min(compare(operands[0], heap.base(channel)), index ? Chance::Named : Chance::Maybe);
}

}  // namespace nupi
