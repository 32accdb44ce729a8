#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "syntax/operators.hpp"
#include "syntax/parser/build.hpp"
#include "syntax/unicode.hpp"

namespace nupi::parser::build {
namespace {

template <class Number>
bool fits(std::string_view digits, Number& number) {
  return std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc();
}

char unescape(const Builder& builder, std::uint32_t backslash) {
  const std::string_view rest = builder.source.substr(backslash + 1);
  switch (rest.front()) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '"':
    case '\\': return rest.front();
    default: break;
  }
  const Span span{builder.file, backslash,
                  backslash + 1 + static_cast<std::uint32_t>(first_character(rest).size)};
  reject("bad-escape", span, fmt::format("'{}' is not an escape", builder.text(span)),
         R"(the escapes are \n, \r, \t, \" and \\, which is one backslash)");
}

}  // namespace

Item name(Builder& builder, const Match& match) {
  const std::string_view spelling = builder.text(match.span);
  Symbols& symbols = builder.terms->symbols;
  const bool ascii = std::ranges::none_of(spelling, continues_character);
  return {Tag::Name, ascii ? symbols.intern(spelling) : symbols.intern(composed(spelling)), match.span};
}

Item binder(Builder& builder, const Match& match) {
  const Symbol symbol = builder.text(match.span) == "_" ? kNone : match[0].id;
  return {Tag::Binder, builder.terms->add(Binder{symbol, match.span}), match.span};
}

Item number(Builder& builder, const Match& match) {
  const std::string_view digits = builder.text(match.span);
  const bool whole = std::ranges::all_of(digits, [](char c) { return c >= '0' && c <= '9'; });
  Expr expr{.kind = whole ? ExprKind::Integer : ExprKind::Real, .span = match.span};
  if (whole && !fits(digits, expr.integer)) {
    reject("number-too-large", match.span, "this whole number does not fit in 64 bits",
           "the largest is 9223372036854775807; a real number, such as 1e19, can be larger");
  }
  if (!whole && !fits(digits, expr.real)) {
    reject("number-too-large", match.span, "this real number does not fit in 64 bits",
           "a real number other than 0 lies between about 5e-324 and 1.8e308 in size");
  }
  return builder.add(expr);
}

Item least_integer(Builder& builder, const Match& match) {
  return builder.add(Expr{.span = match.span, .integer = std::numeric_limits<std::int64_t>::min()});
}

Item text(Builder& builder, const Match& match) {
  std::string content;
  for (std::uint32_t i = match.span.begin + 1; i + 1 < match.span.end; ++i) {
    if (builder.source[i] == '\\') {
      content += unescape(builder, i++);
    } else {
      content += builder.source[i];
    }
  }
  return builder.add(Expr{ExprKind::Text, match.span, builder.terms->symbols.intern(content)});
}

Item boolean(Builder& builder, const Match& match) {
  const std::int64_t value = builder.text(match.span) == "true" ? 1 : 0;
  return builder.add(Expr{.kind = ExprKind::Boolean, .span = match.span, .integer = value});
}

Item now(Builder& builder, const Match& match) { return builder.add(Expr{ExprKind::Now, match.span}); }

Item binary_sign(Builder& builder, const Match& match) {
  const std::string_view sign = builder.text(match.span);
  const auto kind = std::ranges::find(kOperatorSigns, sign == "≠" ? "!=" : sign) - kOperatorSigns.begin();
  return {Tag::Operator, static_cast<std::uint32_t>(kind), match.span};
}

Item unary_sign(Builder& builder, const Match& match) {
  const ExprKind kind = builder.text(match.span) == "-" ? ExprKind::Negate : ExprKind::Not;
  return {Tag::Operator, static_cast<std::uint32_t>(kind), match.span};
}

}  // namespace nupi::parser::build
