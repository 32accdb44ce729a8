// Finds the few patterns that an event may match, among the many that a quantifier unrolls into.
#pragma once

#include <map>
#include <unordered_map>

#include "program/pattern.hpp"

namespace nupi {

class PatternIndex {
 public:
  // `definition` is the one that the pattern names, or kNone.
  void add(DefinitionId definition, const Pattern& pattern, std::uint32_t number) {
    const auto [place, is_new] = places_.try_emplace({definition, pattern.outline()}, families_.size());
    if (is_new) families_.push_back({definition, place->first.second});
    families_[place->second].members.emplace(pattern.key().bits(), number);
  }

  // Calls visit(number) for each candidate. matches(pattern, captured) tries the event on a pattern.
  template <class Matches, class Visit>
  void for_each_candidate(DefinitionId definition, const Matches& matches, const Visit& visit) const {
    for (const Family& family : families_) {
      if (family.definition != definition) continue;
      if (family.members.size() == 1) {
        visit(family.members.begin()->second);
      } else if (Value key; matches(family.outline, &key)) {
        for (auto [member, end] = family.members.equal_range(key.bits()); member != end; ++member)
          visit(member->second);
      }
    }
  }

 private:
  struct Family {
    DefinitionId definition;
    Pattern outline;
    std::unordered_multimap<std::uint64_t, std::uint32_t> members;  // By key.
  };

  std::vector<Family> families_;
  std::map<std::pair<DefinitionId, Pattern>, std::size_t> places_;
};

}  // namespace nupi
