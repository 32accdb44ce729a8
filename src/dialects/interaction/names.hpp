// Gives out .pi names, no two alike.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace nupi::uml {

class Names {
 public:
  // The translation's own words are taken from the start, and no reserved word is given out.
  Names();

  void reserve(const std::string& name) { taken_.insert(name); }
  // The wanted name if it is free, and otherwise that with a number.
  std::string claim(const std::string& wanted);

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> last_number_;
};

}  // namespace nupi::uml
