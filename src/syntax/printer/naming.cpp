#include "syntax/printer/naming.hpp"

#include <algorithm>

#include "syntax/walk.hpp"

namespace nupi {
namespace {

void add_words(std::string_view text, std::set<std::string>& words) {
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of("[](), "), text.size());
    words.emplace(text.substr(0, size));
    text.remove_prefix(std::min(size + 1, text.size()));
  }
}

}  // namespace

void Naming::Variables::note(const Expr& expr) {
  if (expr.kind == ExprKind::Variable) used.insert(expr.target);
  if (binds_target(expr.kind)) bound.insert(expr.target);
}

Naming Naming::of_process(const Terms& terms, ProcessId id, bool with_continuation, const ValueOf& value_of) {
  Naming naming;
  if (!value_of) return naming;
  Variables variables;
  const auto note = [&](ProcessId node) {
    const Process& process = terms.processes[node];
    for (const BinderId binder : terms.ids(process.binders)) variables.bound.insert(binder);
    walk_own_exprs(terms, process, [&](ExprId expr) { variables.note(terms.exprs[expr]); });
  };
  if (with_continuation) {
    walk_process(terms, id, note);
  } else {
    note(id);
  }
  naming.substitute(terms, variables, value_of);
  return naming;
}

Naming Naming::of_expr(const Terms& terms, ExprId id, const ValueOf& value_of) {
  Naming naming;
  if (!value_of) return naming;
  Variables variables;
  walk_expr(terms, id, [&](ExprId expr) { variables.note(terms.exprs[expr]); });
  naming.substitute(terms, variables, value_of);
  return naming;
}

void Naming::substitute(const Terms& terms, const Variables& variables, const ValueOf& value_of) {
  std::set<std::string> taken;
  for (const BinderId id : variables.used) {
    if (!variables.bound.contains(id)) add_words(values_[id] = value_of(id), taken);
  }
  for (const BinderId id : variables.bound) {
    const Symbol symbol = terms.binders[id].name;
    if (symbol == kNone || renamed_.contains(symbol) || !taken.contains(terms.symbols[symbol])) continue;
    std::string name = terms.symbols[symbol];
    while (taken.contains(name) || terms.symbols.find(name) != kNone) name += '\'';
    taken.insert(renamed_[symbol] = name);
  }
}

const std::string* Naming::value(BinderId id) const {
  const auto found = values_.find(id);
  return found == values_.end() ? nullptr : &found->second;
}

const std::string& Naming::bound_name(const Symbols& symbols, Symbol name) const {
  const auto found = renamed_.find(name);
  return found == renamed_.end() ? symbols[name] : found->second;
}

}  // namespace nupi
