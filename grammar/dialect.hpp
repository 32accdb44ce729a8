// What the grammars of the other process calculi share. Their state is a calculus::TreeBuilder.
//
// An alternative commits once it has taken a token, or looks ahead with `at`, so a fault is reported where
// it is. Only `nested` rules recurse, and their depth is bounded.
#pragma once

#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/rules.hpp>

#include "dialects/calculus/tree.hpp"
#include "grammar/token.hpp"

namespace nupi::grammar::dialect {

using calculus::Form;
using calculus::TreeBuilder;

// Runs Hook::around(state, input, match), where match() tries the rules. In a lookahead only a hook that is
// `kAlways` runs.
template <class Hook, class... Rules>
struct hooked : peg::seq<Rules...> {
  template <peg::apply_mode A, peg::rewind_mode M, template <class...> class Action,
            template <class...> class Control, class Input>
  static bool match(Input& in, TreeBuilder& tree) {
    const auto rules = [&] {
      return Control<peg::seq<Rules...>>::template match<A, M, Action, Control>(in, tree);
    };
    if constexpr (A == peg::apply_mode::action || Hook::kAlways) {
      return Hook::around(tree, in.current(), rules);
    } else {
      return rules();
    }
  }
};

template <Form Kind>
struct make_node {
  static constexpr bool kAlways = false;
  static bool around(TreeBuilder& tree, const char* place, const auto& match) {
    const std::size_t first = tree.pending();
    if (!match()) return false;
    tree.reduce(Kind, place, first);
    return true;
  }
};

struct end_token {
  static constexpr bool kAlways = false;
  static bool around(TreeBuilder& tree, const char* place, const auto&) {
    tree.end_token(place);
    return true;
  }
};

struct nest {
  static constexpr bool kAlways = true;
  static bool around(TreeBuilder& tree, const char* place, const auto& match) {
    tree.enter(place);
    const bool matched = match();
    tree.leave();
    return matched;
  }
};

struct ask_if_nested {
  static constexpr bool kAlways = true;
  static bool around(const TreeBuilder& tree, const char*, const auto&) { return tree.is_nested(); }
};

template <Words What>
struct complain {
  static constexpr bool kAlways = true;
  [[noreturn]] static bool around(const TreeBuilder& tree, const char* place, const auto&) {
    tree.expected(place, What.letters.data());
  }
};

// A node of the tree, whose children are the nodes that the rules make.
template <Form Kind, class... Rules>
using node = hooked<make_node<Kind>, Rules...>;
template <class... Rules>
using nested = hooked<nest, Rules...>;
using is_nested = hooked<ask_if_nested>;
template <class Rule, Words What>
using need = peg::sor<Rule, hooked<complain<What>>>;

// Tokens, each of which takes the Gap after it.
template <class Gap>
struct lexicon {
  template <class... Rules>
  using token = peg::seq<Rules..., hooked<end_token>, Gap>;
  template <char... Letters>
  using sign = token<peg::string<Letters...>>;
  template <class Spelling>
  using name = node<Form::Name, token<Spelling>>;
  template <char Open, char Close, Words What, class... Rules>
  using brackets = token<peg::one<Open>, nested<Gap, Rules..., need<peg::one<Close>, What>>>;
  template <class Item, Words What>
  using list = peg::seq<Item, peg::star<sign<','>, need<Item, What>>>;
  // With one operand, the node is that operand.
  template <Form Kind, char Sign, class Operand>
  using joined = node<Kind, Operand, peg::star<sign<Sign>, Operand>>;
};

}  // namespace nupi::grammar::dialect
