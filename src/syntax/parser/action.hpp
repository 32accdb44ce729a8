// Ties the rules of the grammar to the functions that build their terms.
#pragma once

#include <tao/pegtl/match.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/nothing.hpp>

#include "grammar/declaration.hpp"
#include "syntax/parser/build.hpp"
#include "syntax/parser/build_blocks.hpp"

namespace nupi::parser {

namespace peg = tao::pegtl;

// Sources counts lines and columns, and only for a place that is shown.
using Input = peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf_crlf, const char*>;

// Stands in for a rule's match: Hook::run is given the real one to call. Look-ahead has no hooks.
template <class Hook>
struct Around : peg::maybe_nothing {  // NOLINT(bugprone-crtp-constructor-accessibility): none is ever made.
  template <class Rule, peg::apply_mode A, peg::rewind_mode M, template <class...> class Action,
            template <class...> class Control>
  static bool match(Input& in, Builder& builder) {
    constexpr auto kMatch = &peg::match<Rule, A, M, Action, Control, Input, Builder&>;
    if constexpr (A == peg::apply_mode::action) {
      return Hook::template run<kMatch>(in, builder);
    } else {
      return kMatch(in, builder);
    }
  }
};

// These two stay out of line, to keep the frames of the recursive rules small.
void reduce(Builder& builder, std::uint32_t begin, std::size_t first, Item (*build)(Builder&, const Match&));
void reduce(Builder& builder, std::uint32_t begin, std::size_t first, void (*build)(Builder&, const Match&));

// Calls Function on what a rule matched, if that left at least Least items.
template <auto Function, std::size_t Least = 0>
struct Build : Around<Build<Function, Least>> {
  template <auto Inner>
  static bool run(Input& in, Builder& builder) {
    const char* const begin = in.current();
    const std::size_t first = builder.items.size();
    if (!Inner(in, builder)) {
      if (builder.items.size() > first) builder.drop_from(first);
      return false;
    }
    if (builder.items.size() >= first + Least) reduce(builder, builder.offset(begin), first, Function);
    return true;
  }
};

// For a level of precedence: a lone operand passes through.
template <auto Function>
using Join = Build<Function, 2>;

// Calls Function on a token that acts on the items before it.
template <auto Function>
struct Act : Around<Act<Function>> {
  template <auto Inner>
  static bool run(Input& in, Builder& builder) {
    const char* const begin = in.current();
    if (!Inner(in, builder)) return false;
    Function(builder, builder.match(builder.offset(begin), builder.items.size()));
    return true;
  }
};

template <bool Context::* Flag>
struct When : Around<When<Flag>> {
  template <auto>
  static bool run(Input& /*in*/, Builder& builder) {
    return builder.contexts.back().*Flag;
  }
};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <>
struct Action<grammar::gap> : Around<Action<grammar::gap>> {
  template <auto Inner>
  static bool run(Input& in, Builder& builder) {
    builder.token_end = builder.offset(in.current());
    return Inner(in, builder);
  }
};

template <grammar::Words What>
struct Action<grammar::expected<What>> : Around<Action<grammar::expected<What>>> {
  template <auto>
  static bool run(Input& in, Builder& builder) {
    throw Unexpected{builder.offset(in.current()), What.letters.data()};
  }
};

void enter(Builder& builder, grammar::Scope scope, const char* place);

template <grammar::Scope Kind, class... Rules>
struct Action<grammar::scoped<Kind, Rules...>> : Around<Action<grammar::scoped<Kind, Rules...>>> {
  template <auto Inner>
  static bool run(Input& in, Builder& builder) {
    enter(builder, Kind, in.current());
    const bool matched = Inner(in, builder);
    builder.contexts.pop_back();
    return matched;
  }
};

// clang-format off
template <> struct Action<grammar::may_compare> : When<&Context::may_compare> {};
template <> struct Action<grammar::in_formula> : When<&Context::in_formula> {};

template <> struct Action<grammar::name> : Build<build::name> {};
template <> struct Action<grammar::binder> : Build<build::binder> {};
template <> struct Action<grammar::number> : Build<build::number> {};
template <> struct Action<grammar::least_integer> : Build<build::least_integer> {};
template <> struct Action<grammar::text> : Build<build::text> {};
template <> struct Action<grammar::boolean> : Build<build::boolean> {};
template <> struct Action<grammar::now> : Build<build::now> {};
template <> struct Action<grammar::sum_word> : Build<build::name> {};
template <> struct Action<grammar::negate_sign> : Build<build::unary_sign> {};
template <> struct Action<grammar::not_sign> : Build<build::unary_sign> {};
template <> struct Action<grammar::product_sign> : Build<build::binary_sign> {};
template <> struct Action<grammar::sum_sign> : Build<build::binary_sign> {};
template <> struct Action<grammar::concat_sign> : Build<build::binary_sign> {};
template <> struct Action<grammar::comparison_sign> : Build<build::binary_sign> {};
template <> struct Action<grammar::and_sign> : Build<build::binary_sign> {};
template <> struct Action<grammar::or_sign> : Build<build::binary_sign> {};

template <> struct Action<grammar::arguments> : Build<build::tuple<Tag::Arguments>> {};
template <> struct Action<grammar::sent_values> : Build<build::tuple<Tag::Sent>> {};
template <> struct Action<grammar::subscript> : Build<build::selector> {};
template <> struct Action<grammar::selector> : Build<build::selector> {};
template <> struct Action<grammar::channel> : Join<build::selection> {};
template <> struct Action<grammar::selection> : Join<build::selection> {};
template <> struct Action<grammar::range_end> : Build<build::retag<Tag::RangeEnd>> {};
template <> struct Action<grammar::domain> : Join<build::domain> {};
template <> struct Action<grammar::group> : Build<build::retag<Tag::Expr>> {};
template <> struct Action<grammar::application> : Build<build::application> {};
template <> struct Action<grammar::sum_of_list> : Build<build::application> {};
template <> struct Action<grammar::list> : Build<build::list> {};
template <> struct Action<grammar::conditional> : Build<build::conditional> {};
template <> struct Action<grammar::binding> : Build<build::binding> {};
template <> struct Action<grammar::negation> : Join<build::unary> {};
template <> struct Action<grammar::product> : Join<build::chain> {};
template <> struct Action<grammar::sum> : Join<build::chain> {};
template <> struct Action<grammar::concatenation> : Join<build::chain> {};
template <> struct Action<grammar::comparison> : Join<build::comparison> {};
template <> struct Action<grammar::denial> : Join<build::unary> {};
template <> struct Action<grammar::conjunction> : Join<build::chain> {};
template <> struct Action<grammar::disjunction> : Join<build::chain> {};
template <> struct Action<grammar::expression> : Join<build::implication> {};

template <> struct Action<grammar::temporal_sign> : Build<build::temporal_sign> {};
template <> struct Action<grammar::quantifier> : Build<build::quantifier> {};
template <> struct Action<grammar::at_atom> : Build<build::at_atom> {};
template <> struct Action<grammar::flag_atom> : Build<build::flag_atom> {};
template <> struct Action<grammar::counted> : Build<build::at_atom> {};
template <> struct Action<grammar::entered_atom> : Build<build::entered_atom> {};
template <> struct Action<grammar::did_atom> : Build<build::did_atom> {};
template <> struct Action<grammar::event> : Build<build::did_atom> {};
template <> struct Action<grammar::can_atom> : Build<build::can_atom> {};
template <> struct Action<grammar::count> : Build<build::measure_form> {};
template <> struct Action<grammar::events> : Build<build::measure_form> {};
template <> struct Action<grammar::history> : Build<build::measure_form> {};
template <> struct Action<grammar::statistic_word> : Build<build::name> {};
template <> struct Action<grammar::statistic> : Build<build::measure_form> {};

template <> struct Action<grammar::restriction> : Build<build::restriction> {};
template <> struct Action<grammar::replication> : Build<build::replication> {};
template <> struct Action<grammar::name_match> : Build<build::name_match> {};
template <> struct Action<grammar::if_then> : Build<build::if_then> {};
template <> struct Action<grammar::let_in> : Build<build::let_in> {};
template <> struct Action<grammar::par_over> : Build<build::par_over> {};
template <> struct Action<grammar::sum_over> : Build<build::sum_over> {};
template <> struct Action<grammar::nil> : Build<build::nil> {};
template <> struct Action<grammar::bracketed> : Build<build::bracketed> {};
template <> struct Action<grammar::rate_name> : Build<build::application> {};
template <> struct Action<grammar::tau> : Build<build::tau> {};
template <> struct Action<grammar::after> : Build<build::after> {};
template <> struct Action<grammar::draw> : Build<build::draw> {};
template <> struct Action<grammar::marked_values> : Build<build::tuple<Tag::Sent>> {};
template <> struct Action<grammar::marked_binders> : Build<build::tuple<Tag::Binders>> {};
template <> struct Action<grammar::quoted_output> : Build<build::call_or_communication> {};
template <> struct Action<grammar::call_or_communication> : Build<build::call_or_communication> {};
template <> struct Action<grammar::then_dot> : Act<build::then_dot> {};
template <> struct Action<grammar::otherwise> : Act<build::otherwise> {};
template <> struct Action<grammar::semicolon> : Act<build::semicolon> {};
template <> struct Action<grammar::sequence> : Build<build::sequence> {};
template <> struct Action<grammar::choice> : Join<build::choice> {};
template <> struct Action<grammar::process> : Join<build::parallel> {};

template <> struct Action<grammar::override_word> : Build<build::flag<Tag::Override>> {};
template <> struct Action<grammar::idle_word> : Build<build::flag<Tag::Idle>> {};
template <> struct Action<grammar::parameters> : Build<build::tuple<Tag::Binders>> {};
template <> struct Action<grammar::definition_head> : Build<build::definition_head> {};
template <> struct Action<grammar::definition_parameters> : Build<build::definition_parameters> {};
template <> struct Action<grammar::definition> : Build<build::definition> {};
template <> struct Action<grammar::function_head> : Build<build::function_head> {};
template <> struct Action<grammar::function_parameters> : Build<build::function_parameters> {};
template <> struct Action<grammar::function> : Build<build::function> {};
template <> struct Action<grammar::param_head> : Build<build::param_head> {};
template <> struct Action<grammar::param> : Build<build::param> {};
template <> struct Action<grammar::observed> : Build<build::observed> {};
template <> struct Action<grammar::chan_head> : Build<build::chan_head> {};
template <> struct Action<grammar::chan> : Build<build::chan> {};
template <> struct Action<grammar::import_path> : Build<build::import_path> {};
template <> struct Action<grammar::property_head> : Build<build::property_head> {};
template <> struct Action<grammar::property> : Build<build::property> {};
template <> struct Action<grammar::fairness> : Build<build::fairness> {};
template <> struct Action<grammar::measure_head> : Build<build::measure_head> {};
template <> struct Action<grammar::measure> : Build<build::measure> {};

template <> struct Action<grammar::test_head> : Build<build::test_head> {};
template <> struct Action<grammar::test_goal> : Build<build::test_goal> {};
template <> struct Action<grammar::test> : Build<build::test> {};
template <> struct Action<grammar::step_start> : Build<build::step_start> {};
template <> struct Action<grammar::message_shape> : Build<build::message_shape> {};
template <> struct Action<grammar::message_condition> : Build<build::message_condition> {};
template <> struct Action<grammar::sent_message> : Build<build::sent_message> {};
template <> struct Action<grammar::taken_message> : Build<build::taken_message> {};
template <> struct Action<grammar::run_step> : Build<build::step<TestStep::Kind::Run>> {};
template <> struct Action<grammar::new_step> : Build<build::step<TestStep::Kind::New>> {};
template <> struct Action<grammar::exchange_step> : Build<build::step<TestStep::Kind::Exchange>> {};
template <> struct Action<grammar::wait_step> : Build<build::step<TestStep::Kind::Wait>> {};
template <> struct Action<grammar::allow_step> : Build<build::step<TestStep::Kind::Allow>> {};
template <> struct Action<grammar::forbid_step> : Build<build::step<TestStep::Kind::Forbid>> {};

template <> struct Action<grammar::agent_head> : Build<build::agent_head> {};
template <> struct Action<grammar::agent_state> : Build<build::agent_state> {};
template <> struct Action<grammar::agent> : Build<build::agent> {};
template <> struct Action<grammar::scheme_head> : Build<build::scheme_head> {};
template <> struct Action<grammar::instance> : Build<build::instance> {};
template <> struct Action<grammar::wire> : Build<build::wire> {};
template <> struct Action<grammar::scheme> : Build<build::scheme> {};
template <> struct Action<grammar::agent_version> : Build<build::attribute<&AgentBlock::version>> {};
template <> struct Action<grammar::agent_generation> : Build<build::attribute<&AgentBlock::generation>> {};
template <> struct Action<grammar::agent_setup> : Build<build::attribute<&AgentBlock::setup>> {};
template <> struct Action<grammar::agent_accepts> : Build<build::attribute<&AgentBlock::accepts>> {};
template <> struct Action<grammar::agent_behaviour> : Build<build::attribute<&AgentBlock::behaviour>> {};
template <> struct Action<grammar::agent_inputs> : Build<build::needs<AgentNeed::Kind::Input>> {};
template <> struct Action<grammar::agent_outputs> : Build<build::needs<AgentNeed::Kind::Output>> {};
template <> struct Action<grammar::agent_properties> : Build<build::needs<AgentNeed::Kind::Property>> {};
template <> struct Action<grammar::idle_state> : Build<build::flag<Tag::Idle>> {};
template <> struct Action<grammar::state_parameters> : Build<build::tuple<Tag::Binders>> {};
template <> struct Action<grammar::wire_end> : Build<build::tuple<Tag::Arguments>> {};
// clang-format on

}  // namespace nupi::parser
