// Visits to every node of a term, for passes that need no scopes.
#pragma once

#include "syntax/term.hpp"

namespace nupi {

// Calls visit(ExprId) on `id`, which may be kNone, and on all below it.
template <class Visit>
void walk_expr(const Terms& terms, ExprId id, const Visit& visit) {
  if (id == kNone) return;
  visit(id);
  for (const ExprId operand : terms.ids(terms.exprs[id].operands)) walk_expr(terms, operand, visit);
}

// Calls visit(ProcessId) on `id`, which may be kNone, and on all below it, in source order.
template <class Visit>
void walk_process(const Terms& terms, ProcessId id, const Visit& visit) {
  for (; id != kNone; id = terms.processes[id].next) {
    visit(id);
    for (const ProcessId part : terms.ids(terms.processes[id].parts)) walk_process(terms, part, visit);
  }
}

// Calls visit(ExprId) on the expressions of this one process node, and on all below them.
template <class Visit>
void walk_own_exprs(const Terms& terms, const Process& process, const Visit& visit) {
  walk_expr(terms, process.subject, visit);
  for (const ExprId argument : terms.ids(process.arguments)) walk_expr(terms, argument, visit);
}

// The quantifiers of `forall i in xs: forall j in ys: f`, outermost first. `id` may be kNone.
inline std::vector<ExprId> leading_foralls(const Terms& terms, ExprId id) {
  std::vector<ExprId> found;
  for (; id != kNone && terms.exprs[id].kind == ExprKind::ForAll; id = terms.ids(terms.exprs[id].operands)[1])
    found.push_back(id);
  return found;
}

// The `x` of `x[i][j]`.
inline const Expr& index_root(const Terms& terms, ExprId id) {
  while (terms.exprs[id].kind == ExprKind::Index) id = terms.ids(terms.exprs[id].operands)[0];
  return terms.exprs[id];
}

}  // namespace nupi
