#include <fmt/core.h>

#include "syntax/parser/build_blocks.hpp"
#include "syntax/parser/reader.hpp"

namespace nupi::parser::build {
namespace {

WireEnd end_of(const Builder& builder, const Item& item) {
  const auto names = builder.terms->ids(item.ids);
  return {names.size() == 2 ? names.front() : kNone, names.back(), item.span};
}

}  // namespace

void agent_head(Builder& builder, const Match& match) {
  builder.declaring = match[0].id;
  builder.declarations.agents.push_back({match[0].id, match[0].span});
}

void set_attribute(Builder& builder, const Match& match, std::uint32_t AgentBlock::* attribute) {
  std::uint32_t& slot = builder.declarations.agents.back().*attribute;
  if (slot != kNone) {
    const Span word{match.span.file, match.span.begin,
                    match.span.begin + word_size(builder.text(match.span))};
    reject("duplicate-attribute", word, fmt::format("this agent already has its '{}'", builder.text(word)));
  }
  if (attribute == &AgentBlock::generation && builder.terms->exprs[match[0].id].kind != ExprKind::Integer)
    throw Unexpected{match[0].span.begin, "a whole number"};
  slot = match[0].id;
}

void add_needs(Builder& builder, const Match& match, AgentNeed::Kind kind) {
  for (const Item& item : match.items) {
    const Symbol name = builder.terms->binders[item.id].name;
    if (name == kNone) throw Unexpected{item.span.begin, "a name"};
    builder.declarations.agents.back().needs.push_back({kind, name, item.span});
  }
}

void agent_state(Builder& builder, const Match& match) {
  const bool idle = match[0].tag == Tag::Idle;
  const Item& name = match[idle ? 1 : 0];
  const Item& after_name = match[idle ? 2 : 1];
  const Slice parameters = after_name.tag == Tag::Binders ? after_name.ids : Slice{};
  builder.declarations.agents.back().states.push_back(
      {name.id, name.span, idle, parameters, match.items.back().id});
}

void agent(Builder& builder, const Match& match) { builder.declarations.agents.back().whole = match.span; }

void scheme_head(Builder& builder, const Match& match) {
  builder.declaring = match[0].id;
  builder.declarations.schemes.push_back({match[0].id, match[0].span});
}

void instance(Builder& builder, const Match& match) {
  builder.declarations.schemes.back().instances.push_back(
      {match[0].id, match[0].span, match[1].id, match[1].span, match.items.back().ids});
}

void wire(Builder& builder, const Match& match) {
  builder.declarations.schemes.back().wires.push_back({end_of(builder, match[0]), end_of(builder, match[1])});
}

void scheme(Builder& builder, const Match& match) { builder.declarations.schemes.back().whole = match.span; }

}  // namespace nupi::parser::build
