// What a process goes on with after a step. The N branches of `sum i in 1..N: line[i]().Desk` all go on
// alike, so the next choice need be built once, and not N times.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "program/flat_value.hpp"
#include "space/shapes/name_map.hpp"

namespace nupi {

// Writes keys. Steps with equal keys leave equal particles.
class Continuations {
 public:
  Continuations(const Machine& machine, NameMap& map, std::size_t most_words)
      : machine_(machine), map_(map), most_words_(most_words) {}

  // For a party that is in no choice or replication: its branch, its `;` and the variables that it still
  // needs.
  void append(Party party, Words& key);
  void append(Value value, Words& key);

 private:
  const std::vector<std::uint32_t>& needed_after(const Site& site, ProcessId prefix);

  const Machine& machine_;
  NameMap& map_;
  std::size_t most_words_;
  boost::unordered_flat_map<ProcessId, std::vector<std::uint32_t>> needed_;  // Among the site's variables.
};

}  // namespace nupi
