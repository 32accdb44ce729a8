// The parser's state. Each rule that builds something replaces the items that its parts left on a stack
// with one item of its own.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/declaration.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi::parser {

enum class Tag : std::uint8_t {
  Name,       // `id` is a Symbol
  Binder,     // a BinderId
  Expr,       // an ExprId
  RangeEnd,   // an ExprId
  Until,      // the ExprIds of [f U g]
  Operator,   // an OperatorKind, or the ExprKind of a unary operator
  Arguments,  // the ExprIds of (a, b)
  Sent,       // the ExprIds of <a, b>
  Binders,    // BinderIds
  Link,       // a ProcessId whose `next` is yet to come
  Process,    // a finished ProcessId
  Override,
  Idle,
};

struct Item {
  Tag tag = Tag::Name;
  std::uint32_t id = kNone;
  Span span;
  std::uint32_t height = 0;  // How deep a walk over it recurses.
  Slice ids;
};

// What a rule covered, and what its parts left.
struct Match {
  Span span;
  std::span<const Item> items;

  const Item& operator[](std::size_t index) const { return items[index]; }
};

struct Context {
  Span bracket;           // The innermost open one, if any.
  std::size_t floor = 0;  // The items before it.
  std::uint32_t brackets = 0;
  std::uint32_t nested = 0;
  bool may_compare = true;
  bool in_formula = false;
};

// Thrown to abandon a declaration: either the grammar wanted something else, or an action objected.
struct Unexpected {
  std::uint32_t offset = 0;
  std::string_view expected;
};
struct Rejected {
  Diagnostic diagnostic;
};

Diagnostic fault(std::string code, Span span, std::string message, std::string advice = {});
[[noreturn]] void reject(std::string code, Span span, std::string message, std::string advice = {});

struct Builder {
  FileId file = kNoFile;
  std::string_view source;
  Terms* terms = nullptr;
  Declarations declarations;
  Symbol declaring = kNone;
  std::uint32_t token_end = 0;  // Of the last token read.
  std::vector<Item> items;
  std::vector<Context> contexts{Context{}};

  [[nodiscard]] std::uint32_t offset(const char* place) const {
    return static_cast<std::uint32_t>(place - source.data());
  }
  [[nodiscard]] std::string_view text(Span span) const {
    return source.substr(span.begin, span.end - span.begin);
  }
  [[nodiscard]] Match match(std::uint32_t begin, std::size_t first_item) const {
    return {{file, begin, token_end}, std::span(items).subspan(first_item)};
  }
  void drop_from(std::size_t first_item) {
    while (items.size() > first_item) items.pop_back();
  }

  void open_bracket(bool may_compare);
  void open_nested(std::uint32_t begin);
  [[nodiscard]] Slice add_ids(std::span<const Item> parts) const;
  // An expression with these operands.
  [[nodiscard]] Item add(Expr expr, std::span<const Item> operands = {}) const;
  // A process that holds these items, which the caller has put in its fields.
  [[nodiscard]] Item add(Tag tag, const Process& process, std::span<const Item> children = {}) const;
};

std::uint32_t tallest(std::span<const Item> items);
// The height of a term around these items. It rejects one past kMaxNesting.
std::uint32_t height_over(std::span<const Item> items, Span span);

}  // namespace nupi::parser
