// How the operators between two values are written.
#pragma once

#include <array>

#include "syntax/term.hpp"

namespace nupi {

// In the order of OperatorKind.
inline constexpr auto kOperatorSigns = std::to_array<std::string_view>(
    {"or", "and", "=", "!=", "<", "<=", ">", ">=", "++", "+", "-", "*", "/", "div", "%"});

constexpr std::string_view sign_of(OperatorKind kind) {
  return kOperatorSigns.at(static_cast<std::size_t>(kind));
}

}  // namespace nupi
