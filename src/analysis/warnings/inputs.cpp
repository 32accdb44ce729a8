#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"
#include "syntax/walk.hpp"

namespace nupi {

void warn_of_doubtful_inputs(const Model& model, Diagnostics& diagnostics) {
  const Terms& terms = model.terms;
  const std::vector<std::uint32_t> definition_of = index_by_name(model.definitions, terms.symbols);
  Speller definition_names = speller_of(model.definitions, terms.symbols);
  std::vector<std::uint32_t> uses(terms.symbols.size());
  for (const Expr& expr : terms.exprs) {
    if (expr.kind == ExprKind::Public) ++uses[expr.name];
  }

  const auto check = [&](ProcessId id) {
    const Process& input = terms.processes[id];
    if (input.kind != ProcessKind::Input) return;
    const Expr& channel = terms.exprs[input.subject];
    if (channel.kind != ExprKind::Public && channel.kind != ExprKind::Variable) return;
    const std::string& name = terms.symbols[channel.name];
    if (definition_of[channel.name] != kNone) {
      report_warning(
          diagnostics, "input-or-call", input.span,
          fmt::format("this is an input on the channel '{0}', not a call of the definition '{0}'", name))
          .notes.push_back({channel.kind == ExprKind::Variable
                                ? "a bound name is always a channel"
                                : "to go on after a call, write ';' in place of the dot"});
    } else if (channel.kind == ExprKind::Public && uses[channel.name] == 1) {
      report_warning(diagnostics, "no-sender", input.span,
                     fmt::format("this is an input on '{}', which occurs nowhere else{}", name,
                                 definition_names.hint(name)));
    }
  };
  for (const Definition& definition : model.definitions) walk_process(terms, definition.body, check);
}

}  // namespace nupi
