#include "syntax/parser/builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/unicode.hpp"

namespace nupi::parser {
namespace {

[[noreturn]] void too_deep(Span span, std::string_view what, std::uint32_t limit) {
  reject("too-deep", span, fmt::format("{} nest deeper than the limit of {}", what, limit),
         "move the inner part into a definition or function of its own");
}

}  // namespace

Diagnostic fault(std::string code, Span span, std::string message, std::string advice) {
  Diagnostic diagnostic{.code = std::move(code), .message = std::move(message), .span = span};
  if (!advice.empty()) diagnostic.notes.push_back({std::move(advice)});
  return diagnostic;
}

void reject(std::string code, Span span, std::string message, std::string advice) {
  throw Rejected{fault(std::move(code), span, std::move(message), std::move(advice))};
}

std::uint32_t tallest(std::span<const Item> items) {
  std::uint32_t height = 0;
  for (const Item& item : items) height = std::max(height, item.height);
  return height;
}

std::uint32_t height_over(std::span<const Item> items, Span span) {
  const std::uint32_t height = tallest(items) + 1;
  if (height > kMaxNesting) too_deep(span, "terms", kMaxNesting);
  return height;
}

void Builder::open_bracket(bool may_compare) {
  Context& context = contexts.back();
  context.bracket = {file, token_end - 1, token_end};
  while (continues_character(source[context.bracket.begin])) --context.bracket.begin;
  context.floor = items.size();
  context.may_compare = may_compare;
  if (++context.brackets > kMaxBrackets) too_deep(context.bracket, "brackets", kMaxBrackets);
}

void Builder::open_nested(std::uint32_t begin) {
  if (++contexts.back().nested > kMaxBrackets) {
    too_deep({file, begin, begin}, "'if', 'let' and quantifiers in a value", kMaxBrackets);
  }
}

Slice Builder::add_ids(std::span<const Item> parts) const {
  const Slice slice{static_cast<std::uint32_t>(terms->id_pool.size()),
                    static_cast<std::uint32_t>(parts.size())};
  for (const Item& part : parts) terms->id_pool.push_back(part.id);
  return slice;
}

Item Builder::add(Expr expr, std::span<const Item> operands) const {
  expr.operands = add_ids(operands);
  return {Tag::Expr, terms->add(expr), expr.span, height_over(operands, expr.span)};
}

Item Builder::add(Tag tag, const Process& process, std::span<const Item> children) const {
  return {tag, terms->add(process), process.span, height_over(children, process.span)};
}

}  // namespace nupi::parser
