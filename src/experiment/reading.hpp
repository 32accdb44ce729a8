// What a measure comes to in one run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace nupi {

// No value, a truth value, a whole number or any other number.
using Reading = std::variant<std::monostate, bool, std::int64_t, double>;

// A truth value counts as 1 or 0.
inline std::optional<double> as_number(const Reading& reading) {
  if (const auto* whole = std::get_if<std::int64_t>(&reading)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&reading)) return *real;
  if (const auto* truth = std::get_if<bool>(&reading)) return *truth ? 1 : 0;
  return std::nullopt;
}

// Exact, and empty for no value.
std::string to_text(const Reading& reading);

}  // namespace nupi
