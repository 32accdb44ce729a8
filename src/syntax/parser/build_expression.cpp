#include <array>

#include "syntax/parser/build.hpp"

namespace nupi::parser::build {

Item as_value(const Builder& builder, const Item& name_or_value) {
  if (name_or_value.tag != Tag::Name) return name_or_value;
  return builder.add(Expr{ExprKind::Identifier, name_or_value.span, name_or_value.id});
}

Item application(Builder& builder, const Match& match) {
  if (match.items.size() == 1) return as_value(builder, match[0]);
  const Expr call{.kind = ExprKind::Apply, .span = match.span, .name = match[0].id, .operands = match[1].ids};
  return {Tag::Expr, builder.terms->add(call), match.span, height_over(match.items, match.span)};
}

Item selector(Builder& builder, const Match& match) {
  return match.items.size() == 1 ? retag<Tag::Expr>(builder, match) : tuple<Tag::Until>(builder, match);
}

Item selection(Builder& builder, const Match& match) {
  Item base = as_value(builder, match[0]);
  for (std::size_t i = 1; i < match.items.size(); ++i) {
    const Item& index = match[i];
    const Span span{builder.file, match.span.begin, index.span.end};
    base = index.tag == Tag::Until ? until(builder, base, index, span)
                                   : builder.add(Expr{ExprKind::Index, span}, std::array{base, index});
  }
  return base;
}

Item domain(Builder& builder, const Match& match) {
  return builder.add(Expr{ExprKind::Range, match.span}, match.items);
}

Item list(Builder& builder, const Match& match) {
  const Tag second = match.items.size() > 1 ? match[1].tag : Tag::Expr;
  if (second == Tag::RangeEnd) return domain(builder, match);
  if (second == Tag::Expr) return builder.add(Expr{ExprKind::List, match.span}, match.items);
  std::vector<Item> operands(match.items.begin(), match.items.end());
  operands.erase(operands.begin() + 1);
  return builder.add(Expr{.kind = ExprKind::Comprehension, .span = match.span, .target = match[1].id},
                     operands);
}

Item conditional(Builder& builder, const Match& match) {
  return builder.add(Expr{ExprKind::If, match.span}, match.items);
}

Item binding(Builder& builder, const Match& match) {
  return builder.add(Expr{.kind = ExprKind::Let, .span = match.span, .target = match[0].id},
                     match.items.subspan(1));
}

Item unary(Builder& builder, const Match& match) {
  Item operand = match.items.back();
  for (std::size_t i = match.items.size() - 1; i-- > 0;) {
    const Span span{builder.file, match[i].span.begin, match.span.end};
    operand = builder.add(Expr{static_cast<ExprKind>(match[i].id), span}, std::array{operand});
  }
  return operand;
}

Item chain(Builder& builder, const Match& match) {
  Terms& terms = *builder.terms;
  const auto operators = static_cast<std::uint32_t>(match.items.size() / 2);
  const Expr expr{.kind = ExprKind::Chain,
                  .span = match.span,
                  .operands = {static_cast<std::uint32_t>(terms.id_pool.size()), operators + 1},
                  .operators = {static_cast<std::uint32_t>(terms.operator_pool.size()), operators}};
  for (const Item& item : match.items) {
    if (item.tag == Tag::Operator) {
      terms.operator_pool.push_back({static_cast<OperatorKind>(item.id), item.span});
    } else {
      terms.id_pool.push_back(item.id);
    }
  }
  return {Tag::Expr, terms.add(expr), match.span, height_over(match.items, match.span)};
}

Item comparison(Builder& builder, const Match& match) {
  if (match.items.size() > 3) {
    reject("syntax", match[3].span, "comparisons do not chain",
           "join them with 'and', as in 'a < b and b < c'");
  }
  return chain(builder, match);
}

}  // namespace nupi::parser::build
