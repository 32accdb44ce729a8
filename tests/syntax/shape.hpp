// Parses text, and writes the tree that it gives with every bracket in place.
#pragma once

#include <string>

#include "syntax/parse.hpp"

namespace nupi::test {

struct Parsed {
  explicit Parsed(std::string text);

  [[nodiscard]] std::string process(ProcessId id) const;
  [[nodiscard]] std::string expr(ExprId id) const;
  // All the diagnostics, as a user sees them.
  [[nodiscard]] std::string report() const;

  Sources sources;
  Terms terms;
  Diagnostics diagnostics;
  Declarations declarations;
};

// Each gives the report instead if the text has a fault.
std::string process_shape(const std::string& text);
std::string value_shape(const std::string& text);
std::string formula_shape(const std::string& text);

std::string repeat(const std::string& text, std::size_t times);

}  // namespace nupi::test
