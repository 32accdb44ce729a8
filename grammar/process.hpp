// Processes. Only brackets recurse: a run of prefixes, conditions and semicolons is read as a flat list, of
// any length, and the actions of `.`, `else` and `;` give it its shape.
#pragma once

#include "grammar/expression.hpp"

namespace nupi::grammar {

struct process;

// Forms that cover the form after them.

struct new_name : peg::seq<need<binder, "a new name">, peg::opt<sign<"@">, value>> {};
struct new_names : peg::seq<peg::sor<keyword<"new">, sign<"ν">>, peg::list<new_name, comma>> {};
struct restriction
    : peg::sor<peg::seq<sign<"(">, new_names, sign<")">>,
               peg::seq<new_names, need<peg::sor<dot, keyword<"in">>, "',', ')', '.' or 'in'">>> {};
struct replication : sign<"!"> {};
struct name_match : square_brackets<value> {};
struct if_then : peg::seq<keyword<"if">, value, need<keyword<"then">, "'then'">> {};
struct let_in : peg::seq<let_head> {};
struct par_over : peg::seq<keyword<"par">, ranging, need<sign<":">, "':'">> {};
struct sum_over : peg::seq<keyword<"sum">, ranging, need<sign<":">, "':'">> {};
struct cover : peg::sor<restriction, replication, name_match, if_then, let_in, par_over, sum_over> {};

// Forms that can stand alone.

struct nil : token<whole<"0">> {};
struct bracketed : parentheses<process> {};

struct rate_name : peg::seq<name> {};
struct rate
    : need<peg::sor<number, rate_name, group, now>, "a rate: a number, a name or a value in brackets"> {};
struct tau : peg::seq<peg::sor<keyword<"tau">, sign<"τ">>, peg::opt<sign<"@">, rate>> {};
struct after : peg::seq<keyword<"after">, need<group, "'(' and a delay">> {};
struct draw : peg::seq<keyword<"draw">, variable, need<sign<"~">, "'~'">, need<name, "a distribution">,
                       need<arguments, "'('">> {};

struct marked_values : tuple_of<value> {};
struct marked_output
    : peg::seq<token<peg::one<'!'>, peg::not_at<peg::one<'='>>>, need<marked_values, "'(', as in 'x!(a)'">> {
};
struct marked_binders : tuple_of<variable> {};
struct marked_input : peg::seq<sign<"?">, need<marked_binders, "'(', as in 'x?(a)'">> {};
struct quoted_output
    : peg::seq<sign<"'">, need<channel, "a channel">, need<sent_values, "'<', as in 'x<a>">> {};
struct call_or_communication
    : peg::seq<channel, peg::opt<peg::sor<arguments, sent_values, marked_output, marked_input>>> {};

struct atom : peg::sor<call_or_communication, nil, bracketed, tau, after, draw, quoted_output> {};

// Operators, from the tightest to the loosest.

struct then_dot : peg::seq<dot> {};
struct otherwise : keyword<"else"> {};
struct semicolon : sign<";"> {};
struct form : peg::seq<peg::star<cover>, need<atom, "a process">> {};
struct sequence : peg::list<form, peg::sor<then_dot, otherwise, semicolon>> {};
struct choice : peg::list<sequence, sign<"+">> {};
struct process : peg::list<choice, token<peg::one<'|'>, peg::not_at<peg::one<'|'>>>> {};

}  // namespace nupi::grammar
