// Scenario tests. Every step starts with a word of its own, so none needs a terminator.
#pragma once

#include "grammar/process.hpp"

namespace nupi::grammar {

struct capture : peg::seq<sign<"?">, variable> {};
template <class Value>
using message_of = peg::seq<
    need<channel, "a channel">,
    need<peg::sor<sign<"<">, sign<"⟨">>, "'<' and the message's values, as in 'c<1>', 'c<_, ?x>' or 'c<>'">,
    within<Scope::Angles, items_until<Value, peg::sor<sign<">">, sign<"⟩">>, "',' or '>'">>>;
struct message_shape : message_of<peg::sor<capture, value>> {};
struct message_condition : peg::seq<keyword<"where">, value> {};
struct message : peg::seq<message_shape, peg::opt<message_condition>> {};

struct denial_word : peg::seq<peg::at<word<"no">, gap, identifier>, keyword<"no">> {};
struct sent_message : peg::seq<keyword<"send">, message> {};
struct expected_message : peg::seq<keyword<"expect">, peg::not_at<denial_word>, message> {};
struct taken_message : peg::seq<keyword<"take">, message> {};
struct exchanged : peg::sor<sent_message, expected_message, taken_message> {};
struct any_order
    : peg::seq<keyword<"any">, need<keyword<"order">, "'order'">, need<sign<"{">, "'{'">,
               need<exchanged, "'send', 'expect' or 'take'">, peg::star<exchanged>,
               need<sign<"}">, "'send', 'expect', 'take' or '}'; a 'within' goes after the '}'">> {};

struct run_step : peg::seq<keyword<"run">, process> {};
struct new_step : peg::seq<keyword<"new">, peg::list<need<binder, "a new name">, comma>> {};
struct exchange_step : peg::seq<peg::sor<exchanged, any_order>, peg::opt<keyword<"within">, value>> {};
struct wait_step : peg::seq<keyword<"wait">, value> {};
struct allow_step : peg::seq<keyword<"allow">, message> {};
struct forbid_step : peg::seq<keyword<"expect">, denial_word, message, peg::opt<keyword<"for">, value>> {};
struct step_start : peg::not_at<peg::one<'}'>> {};
struct test_step
    : peg::seq<step_start,
               need<peg::sor<run_step, new_step, exchange_step, wait_step, allow_step, forbid_step>,
                    "a step (run, new, send, expect, take, any order, wait, allow) or '}'">> {};

struct test_head : peg::seq<keyword<"test">, need<text, "the test's name in double quotes">> {};
struct test_goal : peg::seq<keyword<"goal">, need<text, "the goal in double quotes">> {};
struct test : peg::seq<test_head, peg::opt<test_goal>, need<sign<"{">, "'goal' or '{'">, peg::star<test_step>,
                       sign<"}">> {};

}  // namespace nupi::grammar
