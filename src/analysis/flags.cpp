#include "analysis/flags.hpp"

#include <algorithm>

#include "analysis/report.hpp"
#include "syntax/flag.hpp"

namespace nupi {
namespace {

struct Flag {
  std::string name;
  DefinitionId definition;
  std::uint32_t parameter;
};

std::vector<Flag> flags_of(const Model& model, DefinitionId id) {
  const Terms& terms = model.terms;
  const Definition& definition = model.definitions[id];
  std::vector<Flag> flags;
  const auto parameters = terms.ids(definition.parameters);
  for (std::uint32_t i = 0; i < parameters.size(); ++i) {
    const Symbol name = terms.binders[parameters[i]].name;
    if (name != kNone)
      flags.push_back({fmt::format("{}.{}", terms.symbols[definition.name], terms.symbols[name]), id, i});
  }
  return flags;
}

void resolve_flag(ExprId id, const std::vector<DefinitionId>& definition_of, Model& model,
                  Diagnostics& diagnostics) {
  Terms& terms = model.terms;
  const Span span = terms.exprs[id].span;
  const std::string name = terms.symbols[terms.exprs[id].name];
  const Symbol owner = terms.symbols.find(name.substr(0, name.find('.')));
  const bool is_defined = owner != kNone && definition_of[owner] != kNone;
  const std::vector<Flag> flags = is_defined ? flags_of(model, definition_of[owner]) : std::vector<Flag>();
  const auto flag = std::ranges::find(flags, name, &Flag::name);
  if (flag == flags.end()) {
    Speller speller;
    for (const Flag& other : flags) speller.add(other.name);
    report_error(diagnostics, "unknown-name", span,
                 fmt::format("there is no proposition '{}'{}", name, speller.hint(name)))
        .notes.push_back({"A.p is a parameter p of the definition A, or what a note on the lifeline A sets"});
    return;
  }
  const Definition& definition = model.definitions[flag->definition];
  if (definition.body == kNone) return;
  std::vector<ExprId> patterns;
  patterns.reserve(definition.parameters.size);
  for (std::uint32_t i = 0; i < definition.parameters.size; ++i) {
    patterns.push_back(terms.add(i == flag->parameter
                                     ? Expr{.kind = ExprKind::Boolean, .span = span, .integer = 1}
                                     : Expr{ExprKind::Wildcard, span}));
  }
  terms.exprs[id].target = flag->definition;
  terms.exprs[id].operands = terms.add_ids(patterns);
}

}  // namespace

void resolve_flags(Model& model, Diagnostics& diagnostics) {
  const std::vector<DefinitionId> definition_of = index_by_name(model.definitions, model.terms.symbols);
  for (ExprId id = 0; id < model.terms.exprs.size(); ++id) {
    if (is_flag(model.terms, model.terms.exprs[id])) resolve_flag(id, definition_of, model, diagnostics);
  }
}

}  // namespace nupi
