#include "syntax/parser/reader.hpp"

#include <tao/pegtl/parse.hpp>

#include "syntax/parser/action.hpp"

namespace nupi::parser {
namespace {

template <class Rule>
std::uint32_t read(Builder& builder, std::uint32_t offset) {
  Input in(builder.source.data(), builder.source.size(), "");
  in.bump(offset);
  peg::parse<Rule, Action>(in, builder);
  return builder.offset(in.current());
}

template <class Rule>
ExprId read_alone(Builder& builder) {
  read<grammar::alone<Rule>>(builder, 0);
  return builder.items.back().id;
}

template <class Rule>
std::uint32_t size_of(std::string_view text) {
  Input in(text.data(), text.size(), "");
  return peg::parse<Rule>(in) ? static_cast<std::uint32_t>(in.current() - text.data()) : 0;
}

}  // namespace

[[gnu::noinline]] void reduce(Builder& builder, std::uint32_t begin, std::size_t first,
                              Item (*build)(Builder&, const Match&)) {
  const Item built = build(builder, builder.match(begin, first));
  builder.drop_from(first);
  builder.items.push_back(built);
}

[[gnu::noinline]] void reduce(Builder& builder, std::uint32_t begin, std::size_t first,
                              void (*build)(Builder&, const Match&)) {
  build(builder, builder.match(begin, first));
  builder.drop_from(first);
}

[[gnu::noinline]] void enter(Builder& builder, grammar::Scope scope, const char* place) {
  Context& context = builder.contexts.emplace_back(builder.contexts.back());
  switch (scope) {
    case grammar::Scope::Brackets: builder.open_bracket(true); break;
    case grammar::Scope::Angles: builder.open_bracket(false); break;
    case grammar::Scope::Clause: context.may_compare = true; break;
    case grammar::Scope::Nested: builder.open_nested(builder.offset(place)); break;
    case grammar::Scope::Formula: context.in_formula = true; break;
    case grammar::Scope::Plain: context.in_formula = false; break;
  }
}

std::uint32_t read_declaration(Builder& builder, std::uint32_t offset) {
  return read<grammar::declaration>(builder, offset);
}

ExprId read_expression(Builder& builder) { return read_alone<grammar::value>(builder); }
ExprId read_formula(Builder& builder) { return read_alone<grammar::formula>(builder); }

std::uint32_t gap_size(std::string_view text) { return size_of<grammar::gap>(text); }
std::uint32_t word_size(std::string_view text) { return size_of<grammar::any_word>(text); }
std::uint32_t number_size(std::string_view text) { return size_of<grammar::numeral>(text); }
std::uint32_t quoted_size(std::string_view text) { return size_of<grammar::quoted>(text); }
std::uint32_t reserved_size(std::string_view text) { return size_of<grammar::reserved>(text); }
std::uint32_t declaration_start_size(std::string_view text) {
  return size_of<grammar::declaration_start>(text);
}

std::uint32_t debris_size(std::string_view text) {
  return size_of<peg::star<peg::not_at<grammar::declaration_start>, grammar::debris>>(text);
}

}  // namespace nupi::parser
