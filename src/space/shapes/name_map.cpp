#include "space/shapes/name_map.hpp"

namespace nupi {

void NameMap::clear() {
  things_.clear();
  by_name_.clear();
  by_scope_.clear();
}

std::uint32_t NameMap::number(std::vector<std::uint32_t>& numbers, std::uint32_t thing) {
  if (thing >= numbers.size() || numbers[thing] == kNone) set(numbers, size(), thing);
  return numbers[thing];
}

void NameMap::set(std::vector<std::uint32_t>& numbers, std::uint32_t number, std::uint32_t thing) {
  reserve(number + 1);
  if (thing >= numbers.size()) numbers.resize(thing + 1, kNone);
  things_[number] = thing;
  numbers[thing] = number;
}

}  // namespace nupi
