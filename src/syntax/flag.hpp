#pragma once

#include "syntax/term.hpp"

namespace nupi {

// The parser reads `Client.Get` as an At with that name. Analysis adds the patterns that ask for Get to be
// true.
inline bool is_flag(const Terms& terms, const Expr& expr) {
  return expr.kind == ExprKind::At && terms.symbols[expr.name].find('.') != std::string::npos;
}

}  // namespace nupi
