#include "analysis/warnings/usage.hpp"

#include <algorithm>
#include <utility>

#include "syntax/walk.hpp"

namespace nupi {

std::vector<bool> reachable_from(const Model& model, std::vector<DefinitionId> roots) {
  std::vector<bool> reached(model.definitions.size());
  while (!roots.empty()) {
    const DefinitionId next = roots.back();
    roots.pop_back();
    if (reached[next]) continue;
    reached[next] = true;
    walk_process(model.terms, model.definitions[next].body, [&](ProcessId id) {
      const Process& process = model.terms.processes[id];
      if (process.kind == ProcessKind::Call) roots.push_back(process.target);
    });
  }
  return reached;
}

std::vector<DefinitionId> starts_of(const Model& model) {
  std::vector<DefinitionId> starts{model.main};
  for (DefinitionId id = 0; id < model.definitions.size(); ++id) {
    const Symbol name = model.definitions[id].name;
    if (model.blocks.is(name, Generated::Kind::Harness) || model.blocks.is(name, Generated::Kind::Scheme))
      starts.push_back(id);
  }
  return starts;
}

Usage::Usage(const Model& model, std::vector<bool> own_files)
    : own(std::move(own_files)),
      closed(model.main != kNone),
      live(closed ? reachable_from(model, starts_of(model))
                  : std::vector<bool>(model.definitions.size(), true)),
      publics(model.terms.symbols.size()),
      variables(model.terms.binders.size()) {
  const Terms& terms = model.terms;
  for (const Expr& expr : terms.exprs) {
    if (expr.kind == ExprKind::Variable) variables[expr.target] = true;
    if (expr.kind == ExprKind::Public) {
      ++publics[expr.name].count;
      publics[expr.name].first = std::min(publics[expr.name].first, expr.span);
    }
    if (expr.kind == ExprKind::CanSend || expr.kind == ExprKind::CanReceive) {
      const Expr& root = index_root(terms, terms.ids(expr.operands)[0]);
      if (root.kind == ExprKind::Public) publics[root.name].watched = true;
    }
  }
  for (const Process& process : terms.processes) {
    if (process.kind != ProcessKind::Input && process.kind != ProcessKind::Output) continue;
    const Expr& root = index_root(terms, process.subject);
    if (root.kind == ExprKind::Public) publics[root.name].as_channel = true;
  }
  publics[model.print].observed = true;
  for (const Observed& observed : model.observed) publics[observed.name].observed = true;
}

}  // namespace nupi
