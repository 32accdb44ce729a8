#include <algorithm>

#include "syntax/parser/build.hpp"

namespace nupi::parser::build {
namespace {

bool has(const Match& match, Tag tag) {
  return std::ranges::find(match.items, tag, &Item::tag) != match.items.end();
}

template <class Declaration>
Declaration& declare(Builder& builder, std::vector<Declaration>& declared, const Match& head) {
  const Item& name = head.items.back();
  builder.declaring = name.id;
  return declared.emplace_back(Declaration{name.id, name.span});
}

Slice parameters(const Match& match) { return match.items.empty() ? Slice{} : match[0].ids; }

ExprId last(const Match& match) { return match.items.back().id; }

}  // namespace

void definition_head(Builder& builder, const Match& match) {
  Definition& declared = declare(builder, builder.declarations.definitions, match);
  declared.overrides = has(match, Tag::Override);
  declared.idle = has(match, Tag::Idle);
}

void definition_parameters(Builder& builder, const Match& match) {
  builder.declarations.definitions.back().parameters = parameters(match);
}

void definition(Builder& builder, const Match& match) {
  builder.declarations.definitions.back().body = last(match);
}

void function_head(Builder& builder, const Match& match) {
  declare(builder, builder.declarations.functions, match).overrides = has(match, Tag::Override);
}

void function_parameters(Builder& builder, const Match& match) {
  builder.declarations.functions.back().parameters = parameters(match);
}

void function(Builder& builder, const Match& match) {
  builder.declarations.functions.back().body = last(match);
}

void param_head(Builder& builder, const Match& match) {
  declare(builder, builder.declarations.params, match).overrides = has(match, Tag::Override);
}

void param(Builder& builder, const Match& match) { builder.declarations.params.back().value = last(match); }

void observed(Builder& builder, const Match& match) {
  builder.declarations.observed.push_back({match[0].id, match.span});
}

void chan_head(Builder& builder, const Match& match) {
  declare(builder, builder.declarations.rated_channels, match);
}

void chan(Builder& builder, const Match& match) {
  builder.declarations.rated_channels.back().rate = last(match);
}

void import_path(Builder& builder, const Match& match) {
  const Terms& terms = *builder.terms;
  builder.declarations.imports.push_back({terms.symbols[terms.exprs[match[0].id].name], match.span});
}

void property_head(Builder& builder, const Match& match) {
  declare(builder, builder.declarations.properties, match);
}

void property(Builder& builder, const Match& match) {
  builder.declarations.properties.back().formula = last(match);
}

void fairness(Builder& builder, const Match& match) {
  constexpr auto kWordSize = static_cast<std::uint32_t>(std::string_view("fairness").size());
  const Span word{builder.file, match.span.begin, match.span.begin + kWordSize};
  builder.declarations.fairness.push_back({word, match.items.size() == 2 ? match[0].id : kNone, last(match)});
}

void measure_head(Builder& builder, const Match& match) {
  declare(builder, builder.declarations.measures, match);
}

void measure(Builder& builder, const Match& match) {
  builder.declarations.measures.back().value = last(match);
}

}  // namespace nupi::parser::build
