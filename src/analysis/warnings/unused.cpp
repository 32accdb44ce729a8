#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"

namespace nupi {
namespace {

// Calls in an overridden body were never resolved, and count too: what they use is not dead in its own file.
std::vector<bool> used_definitions(const Model& model) {
  const Terms& terms = model.terms;
  const std::vector<std::uint32_t> definition_of = index_by_name(model.definitions, terms.symbols);
  std::vector<DefinitionId> roots = starts_of(model);
  for (const Process& process : terms.processes) {
    if (process.kind != ProcessKind::CallOrInput || definition_of[process.name] == kNone) continue;
    roots.push_back(definition_of[process.name]);
  }
  return reachable_from(model, std::move(roots));
}

// By symbol.
std::vector<bool> mentioned_as(const Terms& terms, ExprKind resolved, ExprKind unresolved) {
  std::vector<bool> mentioned(terms.symbols.size());
  for (const Expr& expr : terms.exprs) {
    if (expr.kind == resolved || expr.kind == unresolved) mentioned[expr.name] = true;
  }
  return mentioned;
}

}  // namespace

void warn_of_unused_declarations(const Model& model, const Usage& usage, Diagnostics& diagnostics) {
  const Terms& terms = model.terms;
  // A library is there to be used by others, and a file that is started elsewhere has several uses.
  if (!usage.closed || terms.symbols[model.definitions[model.main].name] != "Main") return;
  const auto report = [&](const auto& declaration, fmt::format_string<const std::string&> message) {
    const std::string& name = terms.symbols[declaration.name];
    if (!usage.is_own(declaration.span) || name.starts_with('_')) return;
    report_warning(diagnostics, "unused", declaration.span, fmt::format(message, name));
  };

  const std::vector<bool> definitions = used_definitions(model);
  for (DefinitionId id = 0; id < definitions.size(); ++id) {
    const Definition& definition = model.definitions[id];
    if (model.blocks.is(definition.name, Generated::Kind::Lifecycle)) continue;
    if (!definitions[id] && !definition.overrides) report(definition, "no call leads from 'Main' to '{}'");
  }
  const std::vector<bool> functions = mentioned_as(terms, ExprKind::FunctionCall, ExprKind::Apply);
  for (const Function& function : model.functions) {
    if (!functions[function.name] && !function.overrides) report(function, "the function '{}' is never used");
  }
  const std::vector<bool> params = mentioned_as(terms, ExprKind::Param, ExprKind::Identifier);
  for (const Param& param : model.params) {
    if (!params[param.name]) report(param, "the param '{}' is never used, so setting it changes nothing");
  }
  const std::vector<bool> publics = mentioned_as(terms, ExprKind::Public, ExprKind::Identifier);
  for (const Observed& observed : model.observed) {
    if (!publics[observed.name]) report(observed, "'{}' is observed, but no process uses that public name");
  }
  for (const RatedChannel& channel : model.rated_channels) {
    if (!publics[channel.name]) report(channel, "'{}' has a rate, but no process uses that public name");
  }
}

}  // namespace nupi
