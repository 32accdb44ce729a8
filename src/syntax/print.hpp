// Terms to text, with only the brackets that matter. The text and unicode notations load again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "syntax/term.hpp"

namespace nupi {

enum class Notation : std::uint8_t { Text, Unicode, Latex };

struct PrintOptions {
  Notation notation = Notation::Text;
  std::size_t width = 0;  // Where to break lines; 0 for one line.
  // The .pi text to put in place of a variable that is free in the term, such as `3`, `[a, b]` or `r_1[2]`.
  // A binder that would capture a name in it gains primes. Without this, a free variable keeps its name.
  std::function<std::string(BinderId)> value_of;
};

// These need resolved terms. The result can stand between `|`s with no brackets.
std::string print_process(const Terms& terms, ProcessId id, const PrintOptions& options = {});
// Without its continuation: `c(x)`, `c<1>`, `tau@2`.
std::string print_prefix(const Terms& terms, ProcessId id, const PrintOptions& options = {});
std::string print_expr(const Terms& terms, ExprId id, const PrintOptions& options = {});

// In double quotes, with escapes.
std::string quoted_text(std::string_view text);

}  // namespace nupi
