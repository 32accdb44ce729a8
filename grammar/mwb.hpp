// The scripts of the Mobility Workbench and ABC: one command to a line.
#pragma once

#include "grammar/dialect.hpp"

namespace nupi::grammar::dialect::mwb {

// Comments nest, to any depth, so a counter takes the place of recursion. One that never ends is no comment.
struct comment : peg::any {
  template <class Input>
  static bool match(Input& in) {
    const std::string_view text(in.current(), in.size());
    if (!text.starts_with("(*")) return false;
    std::size_t size = 2;
    for (std::size_t depth = 1; depth > 0;) {
      if (size >= text.size()) return false;
      const std::string_view pair = text.substr(size, 2);
      if (pair == "(*") ++depth;
      if (pair == "*)") --depth;
      size += pair == "(*" || pair == "*)" ? 2 : 1;
    }
    in.bump(size);
    return true;
  }
};

struct line_end : peg::sor<peg::string<'\r', '\n'>, peg::one<'\n', '\r'>> {};
struct continuation : peg::seq<peg::one<'\\'>, peg::star<peg::blank>, peg::sor<line_end, peg::eof>> {};
struct gap
    : peg::star<peg::sor<peg::one<' ', '\t', '\f'>, continuation, peg::seq<line_end, is_nested>,
                         peg::seq<peg::at<exactly<"(*">>, need<comment, "a '*)' to end this comment">>>> {};
using lex = lexicon<gap>;

// A prime before a small letter starts an output.
struct word_part
    : peg::sor<peg::identifier_other, peg::one<'/', '$'>, peg::seq<peg::one<'\''>, peg::not_at<peg::lower>>> {
};
template <Words... Texts>
using word = peg::seq<peg::sor<peg::seq<exactly<Texts>, peg::not_at<word_part>>...>>;
template <Words... Texts>
using keyword = lex::token<word<Texts...>>;

struct name : lex::name<peg::seq<peg::not_at<word<"t">>, peg::lower, peg::star<word_part>>> {};
struct some_name : need<name, "a name, which starts with a small letter and is not 't'"> {};
struct agent_name : lex::name<peg::seq<peg::upper, peg::star<word_part>>> {};
struct names : lex::list<some_name, "a name"> {};
template <char Open, char Close, Words What>
using names_in = lex::brackets<Open, Close, What, peg::sor<peg::at<peg::one<Close>>, names>>;
struct angle_names : names_in<'<', '>', "',' or '>'"> {};
struct round_names : names_in<'(', ')', "',' or ')'"> {};
// In `eq A (b.0)` the bracket opens the second agent.
struct at_names : peg::at<peg::one<'('>, nested<gap, peg::opt<name>, peg::one<',', ')'>>> {};
struct tuple : peg::seq<at_names, round_names> {};

struct action : peg::sor<node<Form::Tau, keyword<"t">>, node<Form::Input, name, peg::opt<tuple>>,
                         node<Form::Output, lex::sign<'\''>, some_name, peg::opt<angle_names>>> {};

template <Form Kind, char... Signs>
using binding = peg::seq<peg::at<peg::one<'('>, nested<gap, peg::one<Signs...>>>,
                         node<Kind, lex::brackets<'(', ')', "',' or ')'", lex::token<peg::any>, names>>>;
template <Form Kind, char Sign>
using comparison = peg::seq<peg::at<peg::one<'['>, nested<gap, name, peg::one<Sign>>>,
                            node<Kind, lex::brackets<'[', ']', "']'", name, lex::sign<Sign>, some_name>>>;
struct concretion : node<Form::Concretion, lex::brackets<'[', ']', "'=', '#', ',' or ']'", names>> {};
struct link : peg::sor<peg::seq<peg::at<action, peg::one<'.'>>, action, lex::sign<'.'>>,
                       binding<Form::New, '^', '~'>, binding<Form::Abstraction, '\\'>,
                       comparison<Form::Match, '='>, comparison<Form::Mismatch, '#'>, concretion> {};

// In `eq A x b.0` the `b` starts the second agent.
struct argument : peg::seq<peg::not_at<name, peg::sor<peg::one<'.'>, at_names>>, name> {};
struct application : node<Form::Apply, peg::plus<argument>> {};

struct agent;
struct call : node<Form::Call, agent_name, peg::opt<peg::sor<tuple, angle_names>>, peg::star<argument>> {};
struct atom : peg::sor<node<Form::Nil, keyword<"0">>, call, peg::seq<action, node<Form::Nil>>,
                       peg::seq<lex::brackets<'(', ')', "'+', '|' or ')'", agent>, peg::opt<application>>> {};
struct chain : node<Form::Chain, peg::star<link>, need<atom, "an agent">> {};
struct agent : lex::joined<Form::Choice, '+', lex::joined<Form::Parallel, '|', chain>> {};

struct definition
    : node<Form::Define, keyword<"agent">, need<agent_name, "a name that starts with a capital">,
           peg::sor<round_names, angle_names, peg::star<name>>, need<lex::sign<'='>, "'='">, agent> {};
template <Form Kind, Words Plain, Words WithNames>
using query =
    node<Kind, peg::sor<keyword<Plain>, peg::seq<keyword<WithNames>, peg::opt<tuple>>>, agent, agent>;
struct number : lex::token<peg::plus<peg::digit>> {};
struct rest_of_line
    : peg::star<
          peg::sor<lex::brackets<'(', ')', "')'", rest_of_line>, lex::token<peg::not_one<'\n', '\r', ')'>>>> {
};

// These only show something, tune the tool or answer its prompts.
struct aside : peg::sor<peg::seq<keyword<"print", "show", "latex", "step", "ztep", "size", "sort",
                                         "transitions", "wtransitions">,
                                 agent>,
                        peg::seq<keyword<"value", "scale", "rate", "maxrate">, need<number, "a number">>,
                        peg::seq<keyword<"help", "env", "set", "debug">, rest_of_line>,
                        keyword<"implicit", "y", "n", "yes", "no">, number, lex::sign<'/'>> {};

struct command
    : peg::sor<
          definition, query<Form::StrongQuery, "eq", "eqd">, query<Form::WeakQuery, "weq", "weqd">,
          node<Form::Push, keyword<"push">, some_name, peg::star<name>>,
          node<Form::Pop, keyword<"pop">, peg::opt<node<Form::Number, number>>>,
          node<Form::Clear, keyword<"clear">, peg::star<agent_name>>, node<Form::Reset, keyword<"reset">>,
          node<Form::Exit, keyword<"exit", "quit">>,
          peg::seq<node<Form::Load, keyword<"load", "input">>, rest_of_line>,
          peg::seq<node<Form::Unanswered, keyword<"lt", "wlt", "ltd", "wltd", "check", "prove", "deadlocks">>,
                   rest_of_line>,
          node<Form::Aside, aside>> {};
struct at_end : peg::at<peg::sor<line_end, peg::eof>> {};
struct line : peg::seq<gap, peg::opt<keyword<"time">>,
                       need<peg::sor<at_end, command>, "a command, such as 'agent' or 'weq'">,
                       need<at_end, "the end of the command">, peg::opt<line_end>> {};
struct file : peg::until<peg::eof, line> {};

}  // namespace nupi::grammar::dialect::mwb
