#include "dialects/interaction/names.hpp"

#include <fmt/core.h>

#include "syntax/tokens.hpp"

namespace nupi::uml {

Names::Names()
    : taken_{"_", "print", "Main", "send", "does", "told", "part", "next", "look", "chooses", "follows"} {}

std::string Names::claim(const std::string& wanted) {
  std::string name = wanted;
  std::size_t& number = last_number_.try_emplace(wanted, 1).first->second;
  while (parser::reserved_size(name) == name.size() || !taken_.insert(name).second)
    name = fmt::format("{}_{}", wanted, ++number);
  return name;
}

}  // namespace nupi::uml
