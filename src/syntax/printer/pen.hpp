// Writes the tokens of the language in one notation. Callers spell everything as plain .pi text.
#pragma once

#include <string>
#include <string_view>

#include "syntax/print.hpp"
#include "syntax/printer/layout.hpp"

namespace nupi {

class Pen {
 public:
  explicit Pen(Notation notation) : notation_(notation) {}

  // Punctuation or an operator, with the spaces round it.
  void sign(std::string_view plain);
  void keyword(std::string_view plain);
  // For a form that each notation spells in its own way.
  void spell(std::string_view plain, std::string_view unicode, std::string_view latex);
  // The root of an output's channel is typeset with a bar.
  void name(std::string_view name, bool barred = false);
  // A number, a quoted text or a printed value.
  void literal(std::string_view plain);

  void open_index();
  void close_index();

  void open() { layout_.open(); }
  void close() { layout_.close(); }
  void line(Layout::Break kind, bool space, std::uint8_t indent);

  // LaTeX comes as rows for an `align*`, of which the first lacks its `&`.
  std::string finish(std::size_t width);

 private:
  void put(std::string_view plain, std::string_view latex);

  Notation notation_;
  Layout layout_;
  std::size_t index_depth_ = 0;
};

}  // namespace nupi
