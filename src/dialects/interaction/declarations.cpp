#include "dialects/interaction/declarations.hpp"

#include <algorithm>
#include <array>

#include "dialects/interaction/drift.hpp"
#include "dialects/interaction/names.hpp"
#include "dialects/interaction/translate.hpp"
#include "syntax/parse.hpp"

namespace nupi::uml {
namespace {

// Parses a text that is no file of the model, and moves the spans of all that comes of it.
template <class Parse, class Move>
auto parse_aside(std::string text, Terms& terms, Diagnostics& diagnostics, const Parse& parse,
                 const Move& move) {
  const std::array known{terms.processes.size(), terms.exprs.size(), terms.binders.size(),
                         terms.operator_pool.size(), diagnostics.size()};
  Sources aside;
  auto result = parse(aside, aside.add("", std::move(text)), terms, diagnostics);
  const auto move_all = [&](auto& nodes, std::size_t first) {
    for (auto& node : std::span(nodes).subspan(first)) {
      if (node.span.file != kNoFile) node.span = move(node.span);
    }
  };
  move_all(terms.processes, known[0]);
  move_all(terms.exprs, known[1]);
  move_all(terms.binders, known[2]);
  move_all(terms.operator_pool, known[3]);
  move_all(diagnostics, known[4]);
  for (Diagnostic& diagnostic : std::span(diagnostics).subspan(known[4])) move_all(diagnostic.notes, 0);
  return result;
}

Declarations processes_of(const Translation& translation, Terms& terms, Diagnostics& diagnostics) {
  const std::string& text = translation.text;
  std::vector<std::pair<std::size_t, Span>> marks;
  for (std::size_t at = text.find("/*"); at != std::string::npos; at = text.find("/*", at + 1))
    marks.emplace_back(at, translation.origins[std::strtoul(&text[at + 2], nullptr, 10)]);
  const auto origin = [&](Span span) {
    return (std::ranges::upper_bound(marks, span.begin, {}, &std::pair<std::size_t, Span>::first) - 1)
        ->second;
  };
  Declarations declarations = parse_aside(text, terms, diagnostics, parse_file, origin);
  for (Definition& definition : declarations.definitions) definition.span = origin(definition.span);
  for (Observed& observed : declarations.observed) observed.span = origin(observed.span);
  return declarations;
}

// AG (done -> formula)
ExprId when_done(ExprId formula, Span word, Terms& terms) {
  const Span span{word.file, word.begin, terms.exprs[formula].span.end};
  const ExprId done = terms.add(Expr{ExprKind::Identifier, word, terms.symbols.intern("done")});
  const ExprId implies = terms.add(
      Expr{.kind = ExprKind::Implies, .span = span, .operands = terms.add_ids(std::array{done, formula})});
  return terms.add(Expr{.kind = ExprKind::AG, .span = span, .operands = terms.add_ids(std::array{implies})});
}

}  // namespace

Declarations declarations_of(const Interaction& interaction, const Sources& sources, Terms& terms,
                             Diagnostics& diagnostics) {
  const Plan plan(interaction);
  warn_of_drift(interaction, plan, diagnostics);
  Declarations declarations = processes_of(translate(interaction, plan), terms, diagnostics);
  Names names;
  for (const auto& [name, name_span, place, is_final] : interaction.requirements) {
    const auto shifted = [&, start = place](Span span) {
      return Span{start.file, start.begin + span.begin, start.begin + span.end};
    };
    ExprId formula =
        parse_aside(std::string(sources.text(place)), terms, diagnostics, parse_formula, shifted);
    if (is_final && formula != kNone) formula = when_done(formula, name_span, terms);
    declarations.properties.push_back({terms.symbols.intern(names.claim(name)), name_span, formula});
  }
  return declarations;
}

}  // namespace nupi::uml
