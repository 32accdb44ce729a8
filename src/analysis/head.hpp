// The head of a definition: the prefixes that its body comes to through conditions, `new`, `let`, `+` and
// `sum`.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/model.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

struct Head {
  std::vector<ProcessId> prefixes;
  ProcessId obstacle = kNone;  // The first `|`, `par`, `;`, `!` or call that the body comes to instead.
};

Head head_of(const Terms& terms, const Definition& definition);

// The error, if any, for using `word` (idle, at or count) at `use` on this definition.
std::optional<Diagnostic> check_head(const Terms& terms, const Definition& definition, std::string_view word,
                                     Span use);

}  // namespace nupi
