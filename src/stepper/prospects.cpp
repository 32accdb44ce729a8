#include "stepper/prospects.hpp"

namespace nupi {

Prospects::Prospects(const Scene& scene, Party party, NameId channel)
    : scene_(scene),
      terms_(scene.program().model->terms),
      channel_(channel),
      branch_(scene.soup().frames.branch(party)),
      foresight_(scene) {}

Prospects::Prospect Prospects::of(Frame frame) {
  Prospect best;
  const auto visit = [&](ProcessId id) {
    const Process& form = terms_.processes[id];
    if (form.kind == ProcessKind::Call) call(form);
    if (!complements(form)) return;
    if (const Chance chance = compare(form.subject, channel_); chance > best.chance) best = {chance, id};
  };
  joined_.clear();
  foresight_.walk(frame, visit);
  while (!to_search_.empty()) {
    const auto [id, arguments] = std::move(to_search_.back());
    to_search_.pop_back();
    const Definition& definition = scene_.program().model->definitions[id];
    foresight_.walk(definition.body, terms_.ids(definition.parameters), arguments, visit);
  }
  if (best.chance == Chance::None && holds(frame)) best.chance = Chance::Holds;
  return best;
}

void Prospects::call(const Process& term) {
  std::vector<Known> arguments;
  for (const ExprId argument : terms_.ids(term.arguments)) arguments.push_back(foresight_.value_of(argument));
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
  return std::ranges::count(scene_.private_names(frame), root) > 0 ||
         std::ranges::any_of(scene_.soup().frames.variables(frame), [&](Value value) {
           return value == Value::name(root) || value == Value::name(channel_);
         });
}

// An index that is not known yet might be any. A channel that is not known yet does not count.
Prospects::Chance Prospects::compare(ExprId subject, NameId channel) {
  const Heap& heap = scene_.heap();
  const Expr& expr = terms_.exprs[subject];
  if (expr.kind != ExprKind::Index)
    return foresight_.value_of(subject) == Value::name(channel) ? Chance::Named : Chance::None;
  if (heap.kind(channel) != Heap::NameKind::Indexed) return Chance::None;
  const auto operands = terms_.ids(expr.operands);
  const Known index = foresight_.value_of(operands[1]);
  if (index && *index != heap.index(channel)) return Chance::None;
  return std::min(compare(operands[0], heap.base(channel)), index ? Chance::Named : Chance::Maybe);
}

}  // namespace nupi
