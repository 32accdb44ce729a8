#include "dialects/interaction/names.hpp"

#include <fmt/core.h>

namespace nupi::uml {

Names::Names()
    : taken_{"_",     "after", "and",  "def",  "div",  "draw", "else", "false", "if",      "in",
             "let",   "new",   "not",  "now",  "or",   "par",  "sum",  "tau",   "then",    "true",
             "print", "Main",  "send", "does", "told", "part", "next", "look",  "chooses", "follows"} {}

std::string Names::claim(const std::string& wanted) {
  std::string name = wanted;
  std::size_t& number = last_number_.try_emplace(wanted, 1).first->second;
  while (!taken_.insert(name).second) name = fmt::format("{}_{}", wanted, ++number);
  return name;
}

}  // namespace nupi::uml
