#include <array>

#include "syntax/parser/build.hpp"

namespace nupi::parser::build {
namespace {

// The grammar has seen to it that some form from `first` on starts with this word.
ExprKind kind_of(const Builder& builder, Span word, ExprKind first) {
  auto kind = static_cast<std::uint8_t>(first);
  while (formula_word(static_cast<ExprKind>(kind)) != builder.text(word)) ++kind;
  return static_cast<ExprKind>(kind);
}

// The match ends with a definition's name and perhaps its arguments.
Item call_pattern(ExprKind kind, const Builder& builder, const Match& match) {
  const Item& last = match.items.back();
  const Item& name = last.tag == Tag::Name ? last : match[match.items.size() - 2];
  const Expr atom{.kind = kind, .span = match.span, .name = name.id, .operands = last.ids};
  return {Tag::Expr, builder.terms->add(atom), match.span, height_over(match.items, match.span)};
}

// The match ends with a channel and its values.
Item channel_pattern(ExprKind kind, const Builder& builder, const Match& match) {
  const Item& values = match.items.back();
  std::vector<Item> operands{as_value(builder, match[match.items.size() - 2])};
  for (const ExprId id : builder.terms->ids(values.ids))
    operands.push_back({Tag::Expr, id, {}, values.height});
  return builder.add(Expr{kind, match.span}, operands);
}

}  // namespace

Item until(const Builder& builder, const Item& quantifier, const Item& sides, Span span) {
  const std::string_view letter = builder.text(quantifier.span);
  if (letter != "E" && letter != "A") {
    reject("syntax", span, "'U' stands only in 'E[f U g]' and 'A[f U g]'");
  }
  builder.terms->exprs[quantifier.id] =
      Expr{.kind = letter == "E" ? ExprKind::EU : ExprKind::AU, .span = span, .operands = sides.ids};
  return {Tag::Expr, quantifier.id, span, height_over({&sides, 1}, span)};
}

Item temporal_sign(Builder& builder, const Match& match) {
  return {Tag::Operator, static_cast<std::uint32_t>(kind_of(builder, match.span, ExprKind::EX)), match.span};
}

Item implication(Builder& builder, const Match& match) {
  Item conclusion = match.items.back();
  for (std::size_t i = match.items.size() - 1; i-- > 0;) {
    const Span span{builder.file, match[i].span.begin, match.span.end};
    conclusion = builder.add(Expr{ExprKind::Implies, span}, std::array{match[i], conclusion});
  }
  return conclusion;
}

Item quantifier(Builder& builder, const Match& match) {
  const ExprKind kind = kind_of(builder, match[0].span, ExprKind::ForAll);
  return builder.add(Expr{.kind = kind, .span = match.span, .target = match[1].id}, match.items.subspan(2));
}

Item at_atom(Builder& builder, const Match& match) { return call_pattern(ExprKind::At, builder, match); }

Item flag_atom(Builder& builder, const Match& match) {
  Symbols& symbols = builder.terms->symbols;
  const Symbol name = symbols.intern(symbols[match[0].id] + '.' + symbols[match[1].id]);
  return builder.add(Expr{.kind = ExprKind::At, .span = match.span, .name = name}, {});
}

Item entered_atom(Builder& builder, const Match& match) {
  return call_pattern(ExprKind::Entered, builder, match);
}

Item did_atom(Builder& builder, const Match& match) { return channel_pattern(ExprKind::Did, builder, match); }

Item can_atom(Builder& builder, const Match& match) {
  const bool sends = match.items.back().tag == Tag::Sent;
  return channel_pattern(sends ? ExprKind::CanSend : ExprKind::CanReceive, builder, match);
}

Item measure_form(Builder& builder, const Match& match) {
  const ExprKind kind = kind_of(builder, match[0].span, ExprKind::Count);
  const BinderId sent = match[1].tag == Tag::Binder ? match[1].id : kNone;
  return builder.add(Expr{.kind = kind, .span = match.span, .target = sent}, match.items.last(1));
}

}  // namespace nupi::parser::build
