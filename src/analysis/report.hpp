// How the passes of the analysis word and record what they find.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/spelling.hpp"
#include "syntax/diagnostic.hpp"
#include "syntax/term.hpp"

namespace nupi {

// `load` fills in the definition that holds the span. The reference lasts until the next report.
inline Diagnostic& report_error(Diagnostics& to, std::string code, Span span, std::string message) {
  return to.emplace_back(Diagnostic{Severity::Error, std::move(code), std::move(message), span});
}

inline Diagnostic& report_warning(Diagnostics& to, std::string code, Span span, std::string message) {
  return to.emplace_back(Diagnostic{Severity::Warning, std::move(code), std::move(message), span});
}

inline void report_near_miss(Diagnostics& to, Span span, std::string_view name, std::string_view meant) {
  report_warning(to, "near-miss", span,
                 fmt::format("'{}' is a public name of its own; did you mean '{}'?", name, meant));
}

// "1 value", "2 values"
inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// "A -> B -> A" for the cycle {A, B}. A long one loses its middle.
inline std::string cycle_text(const std::vector<std::string>& names) {
  constexpr std::size_t kShownAtEachEnd = 10;
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i < kShownAtEachEnd || i + kShownAtEachEnd >= names.size()) {
      text += names[i] + " -> ";
    } else if (i == kShownAtEachEnd) {
      text += fmt::format("({} more) -> ", names.size() - (2 * kShownAtEachEnd));
    }
  }
  return text + names.front();
}

// For each symbol, the index of the declaration of that name, or kNone.
template <class Declaration>
std::vector<std::uint32_t> index_by_name(const std::vector<Declaration>& declarations,
                                         const Symbols& symbols) {
  std::vector<std::uint32_t> index(symbols.size(), kNone);
  for (std::uint32_t i = 0; i < declarations.size(); ++i) index[declarations[i].name] = i;
  return index;
}

template <class Declaration>
Speller speller_of(const std::vector<Declaration>& declarations, const Symbols& symbols) {
  Speller speller;
  for (const Declaration& declaration : declarations) speller.add(symbols[declaration.name]);
  return speller;
}

}  // namespace nupi
