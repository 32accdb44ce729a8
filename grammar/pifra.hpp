// The input of pifra: definitions and one main term of the monadic pi-calculus.
#pragma once

#include "grammar/dialect.hpp"

namespace nupi::grammar::dialect::pifra {

using lex = lexicon<peg::star<peg::space>>;

struct zero : peg::seq<peg::one<'0'>, peg::not_at<peg::alnum>> {};
struct name : lex::name<peg::seq<peg::not_at<zero>, peg::opt<peg::one<'_'>>, peg::plus<peg::alnum>>> {};
struct some_name : need<name, "a name"> {};
struct dot : need<lex::sign<'.'>, "'.'"> {};
struct names : lex::brackets<'(', ')', "',' or ')'", lex::list<some_name, "a name">> {};
// A bracket after a name may also open the main term.
struct at_names : peg::at<lex::sign<'('>, name, peg::one<',', ')'>> {};
struct head : peg::seq<name, peg::opt<at_names, names>> {};

struct input : peg::seq<peg::at<name, lex::sign<'('>, name, lex::sign<')'>, peg::one<'.'>>,
                        node<Form::Input, name, names>, dot> {};
struct output : peg::seq<peg::at<name, peg::one<'\'', '<'>>,
                         node<Form::Output, name, peg::opt<lex::sign<'\''>>,
                              need<lex::brackets<'<', '>', "'>'", some_name>, "'<'">>,
                         dot> {};
struct restriction : peg::seq<node<Form::New, lex::sign<'$'>, some_name>, dot> {};
struct prefix : peg::sor<restriction, input, output> {};

struct equals : need<lex::sign<'='>, "'=' or '!='"> {};
struct comparison
    : peg::sor<peg::seq<peg::at<lex::sign<'['>, name, peg::one<'!'>>,
                        node<Form::Mismatch,
                             lex::brackets<'[', ']', "']'", name, lex::sign<'!'>, equals, some_name>>>,
               node<Form::Match, lex::brackets<'[', ']', "']'", some_name, equals, some_name>>> {};

struct process;
struct atom : peg::sor<node<Form::Nil, lex::token<zero>>, node<Form::Call, head>,
                       lex::brackets<'(', ')', "'+', '|' or ')'", process>> {};
// A match covers everything to its right, over `+` and `|` too.
struct matched : peg::seq<comparison,
                          peg::star<peg::at<peg::star<prefix>, peg::one<'['>>, peg::star<prefix>, comparison>,
                          nested<process>> {};
struct chain : node<Form::Chain, peg::star<prefix>, need<peg::sor<matched, atom>, "a process">> {};
struct process : lex::joined<Form::Parallel, '|', lex::joined<Form::Choice, '+', chain>> {};

struct definition
    : peg::seq<peg::at<head, peg::one<'='>>, node<Form::Define, head, lex::sign<'='>, process>> {};
struct file : peg::seq<peg::star<peg::space>, peg::until<peg::eof, peg::sor<definition, process>>> {};

}  // namespace nupi::grammar::dialect::pifra
