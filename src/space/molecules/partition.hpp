#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace nupi {

// Union-find over 0..size-1, in which the smallest member stands for its set.
class Partition {
 public:
  void reset(std::size_t size) {
    parents_.resize(size);
    for (std::uint32_t i = 0; i < size; ++i) parents_[i] = i;
  }
  std::uint32_t find(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void unite(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }
  // For each item, the one that stands for its set.
  std::vector<std::uint32_t> leaders() {
    for (std::uint32_t& parent : parents_) parent = parents_[parent];
    return parents_;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace nupi
