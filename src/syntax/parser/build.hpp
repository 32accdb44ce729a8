// What each rule of the grammar builds, under the rule's name. A function that returns an item replaces its
// match with it. The others consume their match, or rearrange the stack themselves.
#pragma once

#include "syntax/parser/builder.hpp"

namespace nupi::parser::build {

// build_token.cpp
Item name(Builder& builder, const Match& match);
Item binder(Builder& builder, const Match& match);
Item number(Builder& builder, const Match& match);
Item least_integer(Builder& builder, const Match& match);
Item text(Builder& builder, const Match& match);
Item boolean(Builder& builder, const Match& match);
Item now(Builder& builder, const Match& match);
Item binary_sign(Builder& builder, const Match& match);
Item unary_sign(Builder& builder, const Match& match);

// build_expression.cpp
Item as_value(const Builder& builder, const Item& name_or_value);
Item application(Builder& builder, const Match& match);
Item selector(Builder& builder, const Match& match);
Item selection(Builder& builder, const Match& match);
Item domain(Builder& builder, const Match& match);
Item list(Builder& builder, const Match& match);
Item conditional(Builder& builder, const Match& match);
Item binding(Builder& builder, const Match& match);
Item unary(Builder& builder, const Match& match);
Item chain(Builder& builder, const Match& match);
Item comparison(Builder& builder, const Match& match);

// build_formula.cpp
Item until(const Builder& builder, const Item& quantifier, const Item& sides, Span span);
Item temporal_sign(Builder& builder, const Match& match);
Item implication(Builder& builder, const Match& match);
Item quantifier(Builder& builder, const Match& match);
Item flag_atom(Builder& builder, const Match& match);
Item at_atom(Builder& builder, const Match& match);
Item entered_atom(Builder& builder, const Match& match);
Item did_atom(Builder& builder, const Match& match);
Item can_atom(Builder& builder, const Match& match);
Item measure_form(Builder& builder, const Match& match);

// build_process.cpp
Item restriction(Builder& builder, const Match& match);
Item replication(Builder& builder, const Match& match);
Item name_match(Builder& builder, const Match& match);
Item if_then(Builder& builder, const Match& match);
Item let_in(Builder& builder, const Match& match);
Item par_over(Builder& builder, const Match& match);
Item sum_over(Builder& builder, const Match& match);
Item nil(Builder& builder, const Match& match);
Item bracketed(Builder& builder, const Match& match);
Item tau(Builder& builder, const Match& match);
Item after(Builder& builder, const Match& match);
Item draw(Builder& builder, const Match& match);
Item call_or_communication(Builder& builder, const Match& match);
void then_dot(Builder& builder, const Match& match);
Item choice(Builder& builder, const Match& match);
Item parallel(Builder& builder, const Match& match);

// build_sequence.cpp
void otherwise(Builder& builder, const Match& match);
void semicolon(Builder& builder, const Match& match);
Item sequence(Builder& builder, const Match& match);

// build_declaration.cpp
void definition_head(Builder& builder, const Match& match);
void definition_parameters(Builder& builder, const Match& match);
void definition(Builder& builder, const Match& match);
void function_head(Builder& builder, const Match& match);
void function_parameters(Builder& builder, const Match& match);
void function(Builder& builder, const Match& match);
void param_head(Builder& builder, const Match& match);
void param(Builder& builder, const Match& match);
void observed(Builder& builder, const Match& match);
void chan_head(Builder& builder, const Match& match);
void chan(Builder& builder, const Match& match);
void import_path(Builder& builder, const Match& match);
void property_head(Builder& builder, const Match& match);
void property(Builder& builder, const Match& match);
void fairness(Builder& builder, const Match& match);
void measure_head(Builder& builder, const Match& match);
void measure(Builder& builder, const Match& match);

// A word that only needs to be seen.
template <Tag Kind>
Item flag(Builder& /*builder*/, const Match& match) {
  return {Kind, kNone, match.span};
}

// One item, in a role that its parent must tell from the others.
template <Tag Kind>
Item retag(Builder& /*builder*/, const Match& match) {
  return {Kind, match[0].id, match.span, match[0].height, match[0].ids};
}

// The items between a pair of brackets.
template <Tag Kind>
Item tuple(Builder& builder, const Match& match) {
  return {Kind, kNone, match.span, tallest(match.items), builder.add_ids(match.items)};
}

}  // namespace nupi::parser::build
