// The forms that properties and measures add to expressions. Analysis recognises the lone words `done`,
// `deadlock`, `steps` and `_`, since only their place tells them from names.
#pragma once

#include "grammar/expression.hpp"

namespace nupi::grammar {

// A word that is special only when a name follows it.
template <Words... Texts>
using before_name = peg::seq<peg::at<word<Texts...>, gap, identifier>, name>;
// A word that is special only when it is applied.
template <Words... Texts>
using before_bracket = peg::seq<peg::at<word<Texts...>, gap, peg::one<'('>>, name>;

struct call_pattern : within<Scope::Plain, need<name, "a definition's name">, peg::opt<arguments>> {};
struct output_pattern : within<Scope::Plain, need<channel, "a channel">,
                               need<sent_values, "'<' and the values sent, as in 'x<_>'">> {};

struct at_atom : peg::seq<before_name<"at">, call_pattern> {};
struct entered_atom : peg::seq<before_name<"entered">, call_pattern> {};
struct did_atom : peg::seq<before_name<"did">, output_pattern> {};
struct can_atom
    : peg::seq<before_name<"can">,
               within<Scope::Plain, need<channel, "a channel">,
                      need<peg::sor<sent_values, arguments>, "'<' for an output or '(' for an input">>> {};

// Client.Get
struct flag_atom : peg::seq<peg::at<identifier, peg::one<'.'>, identifier>, name, peg::one<'.'>, name> {};

struct counted : peg::seq<call_pattern> {};
struct event : peg::seq<output_pattern> {};
struct count : peg::seq<before_bracket<"count">, parentheses<peg::sor<at_atom, counted>>> {};
struct events : peg::seq<before_bracket<"events">, parentheses<peg::sor<entered_atom, did_atom, event>>> {};
struct history : peg::seq<before_bracket<"ever", "first_time", "time_average">, parentheses<value>> {};

struct statistic_word : token<word<"mean", "sum", "min", "max">> {};
struct statistic : peg::seq<peg::at<statistic_word, sign<"(">, binder, word<"in">>, statistic_word,
                            parentheses<binder, keyword<"in">, event>> {};

// The body reaches as far to the right as it can, as in logic.
struct quantifier : peg::seq<before_name<"forall", "exists">,
                             within<Scope::Nested, ranging, need<sign<":">, "':'">, value>> {};

struct formula_operand : peg::sor<flag_atom, at_atom, entered_atom, did_atom, can_atom, count, events,
                                  history, statistic, quantifier> {};

struct temporal_sign : token<word<"EX", "AX", "EF", "AF", "EG", "AG">> {};

// E[f U g] starts like an index, so that nothing is read twice.
struct until : peg::seq<keyword<"U">, value> {};

struct formula : within<Scope::Formula, need<expression, "a formula">> {};
struct measurement : within<Scope::Formula, value> {};

}  // namespace nupi::grammar
