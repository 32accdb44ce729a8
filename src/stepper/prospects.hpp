// Looks through the code ahead of processes for a prefix that could meet one offer.
#pragma once

#include "stepper/foresight.hpp"

namespace nupi {

// It follows calls, with as much as can be foreseen of their arguments.
class Prospects {
 public:
  // From least to most: it only holds the name; it has the prefix, with an index that is not known yet; it
  // has the prefix.
  enum class Chance : std::uint8_t { None, Holds, Maybe, Named };
  struct Prospect {
    Chance chance = Chance::None;
    ProcessId prefix = kNone;
  };

  Prospects(const Scene& scene, Party party, NameId channel);

  Prospect of(Frame frame);

 private:
  using Known = Foresight::Known;

  void call(const Process& term);
  [[nodiscard]] bool complements(const Process& term) const;
  [[nodiscard]] bool holds(Frame frame) const;
  Chance compare(ExprId subject, NameId channel);

  const Scene& scene_;
  const Terms& terms_;
  NameId channel_;
  const Branch& branch_;
  Foresight foresight_;

  // An argument in which two calls differ is no longer known, so each definition is searched only a few
  // times.
  std::unordered_map<DefinitionId, std::vector<Known>> joined_;
  std::vector<std::pair<DefinitionId, std::vector<Known>>> to_search_;
};

}  // namespace nupi
