// CCS as CAAL writes it.
#pragma once

#include "grammar/dialect.hpp"

namespace nupi::grammar::dialect::ccs {

struct comment : peg::seq<peg::one<'*'>, peg::star<peg::not_one<'\n', '\r'>>> {};
struct gap : peg::star<peg::sor<peg::space, comment>> {};
using lex = lexicon<gap>;

struct word_part : peg::sor<peg::alnum, peg::one<'?', '!', '_', '\'', '-', '#', '^'>> {};
template <Words Text>
using word = peg::seq<exactly<Text>, peg::not_at<word_part>>;
struct tau : node<Form::Tau, lex::token<word<"tau">>> {};
struct label : lex::name<peg::seq<peg::not_at<word<"tau">>, peg::lower, peg::star<word_part>>> {};
struct some_label : need<label, "a label, which starts with a small letter and is not 'tau'"> {};
struct constant : lex::name<peg::seq<peg::upper, peg::star<word_part>>> {};
struct labels : lex::brackets<'{', '}', "',' or '}'",
                              peg::sor<peg::at<peg::one<'}'>>, lex::list<some_label, "a label">>> {};

struct action : peg::sor<tau, node<Form::Input, label>, node<Form::Output, lex::sign<'\''>, some_label>> {};
struct prefix : peg::seq<action, need<lex::sign<'.'>, "'.'">> {};

struct renaming : peg::seq<peg::sor<tau, some_label>, need<lex::sign<'/'>, "'/'">, some_label> {};
struct relabelling
    : node<Form::Relabel, lex::brackets<'[', ']', "',' or ']'", lex::list<renaming, "a label">>> {};
struct restriction : node<Form::Restrict, lex::sign<'\\'>,
                          need<peg::sor<labels, node<Form::Call, constant>>, "'{' or the name of a set">> {};

struct process;
struct atom : peg::sor<node<Form::Nil, lex::sign<'0'>>, node<Form::Call, constant>,
                       lex::brackets<'(', ')', "'+', '|' or ')'", process>> {};
struct chain : node<Form::Chain, peg::star<prefix>, need<atom, "a process">,
                    peg::star<peg::sor<restriction, relabelling>>> {};
struct process : lex::joined<Form::Choice, '+', lex::joined<Form::Parallel, '|', chain>> {};

struct head : peg::seq<need<constant, "a name that starts with a capital">, need<lex::sign<'='>, "'='">> {};
struct set : node<Form::Set, lex::token<word<"set">>, head, need<labels, "'{'">> {};
struct definition : node<Form::Define, peg::opt<lex::token<word<"agent">>>, head, process> {};
struct file : peg::seq<gap, peg::until<peg::eof, peg::sor<set, definition>, need<lex::sign<';'>, "';'">>> {};

}  // namespace nupi::grammar::dialect::ccs
