// The notations of other tools that a model can be read from. docs/dialects.md describes them.
#pragma once

#include <span>
#include <string_view>

#include "analysis/load.hpp"

namespace nupi {

struct Dialect {
  std::string_view name;  // What --from takes.
  std::string_view tools;
  Reader read = nullptr;
};

std::span<const Dialect> dialects();
// Null if there is none of that name.
const Dialect* find_dialect(std::string_view name);

}  // namespace nupi
