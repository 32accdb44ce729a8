// The few rules that depend on where they stand, or that report an error. The parser's actions give them
// their effect.
//
// Every alternative of the grammar commits after a token or two, so parsing takes linear time, and a fault
// is reported where it is.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <tao/pegtl/rules.hpp>

namespace nupi::grammar {

namespace peg = tao::pegtl;

// A string literal as a template argument.
template <std::size_t N>
struct Words {
  std::array<char, N> letters{};
  // NOLINTNEXTLINE(*-explicit-*, *-avoid-c-arrays): a literal must convert.
  constexpr Words(const char (&literal)[N]) { std::copy_n(literal, N, letters.begin()); }
};

// Ends the declaration with "expected <What>, found ...".
template <Words What>
struct expected : peg::failure {};

template <class Rule, Words What>
using need = peg::sor<Rule, expected<What>>;

enum class Scope : std::uint8_t {
  Brackets,  // Just after `(` or `[`.
  Angles,    // Just after the `<` of an output, where `>` cannot compare.
  Clause,    // Between two keywords, where it can again.
  Nested,    // In a form that nests with no bracket.
  Formula,   // Where the words of properties and measures are special.
  Plain,     // Where they are not.
};

template <Scope Kind, class... Rules>
struct scoped : peg::seq<Rules...> {};

// A rule that derives from another loses that one's action, hence the wrapper.
template <Scope Kind, class... Rules>
using within = peg::seq<scoped<Kind, Rules...>>;

struct may_compare : peg::success {};
struct in_formula : peg::success {};

}  // namespace nupi::grammar
