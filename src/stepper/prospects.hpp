// Looks through the code ahead of processes for a prefix that could meet one offer.
#pragma once

#include "stepper/scene.hpp"

namespace nupi {

// Values are carried through calls, `let` and whole-number arithmetic. Conditions are not decided.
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
  using Known = std::optional<Value>;

  void search(ProcessId term, Prospect& best);
  void call(const Process& term);
  [[nodiscard]] bool complements(const Process& term) const;
  [[nodiscard]] bool holds(Frame frame) const;
  Known value_of(ExprId id);
  Known arithmetic(const Expr& chain);
  Chance compare(ExprId subject, NameId channel);

  const Scene& scene_;
  const Terms& terms_;
  NameId channel_;
  const Branch& branch_;
  Heap scratch_;
  std::unordered_map<Symbol, NameId> publics_;

  std::unordered_map<BinderId, Known> values_;
  // An argument in which two calls differ is no longer known, so each definition is searched only a few
  // times.
  std::unordered_map<DefinitionId, std::vector<Known>> joined_;
  std::vector<std::pair<DefinitionId, std::vector<Known>>> to_search_;
};

}  // namespace nupi
