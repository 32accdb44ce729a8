// The rules of the bisimulation game. The attacker challenges on either side, and the defender answers on the
// other. Two processes are bisimilar if the defender always has an answer.
#pragma once

#include "logic/bisimulation/equivalence.hpp"
#include "logic/bisimulation/lts.hpp"

namespace nupi::bisimulation {

// Two agents, whose names are numbered together.
struct Position {
  std::array<Agent, 2> agents;
  std::uint32_t name_count = 0;

  // Under open bisimilarity, by name. A name can only be made equal to sent ones that are no younger.
  boost::container::small_vector<Knowledge, 16> knowledge;
  Names ages;

  // Midway through a late input: the transitions that wait for their values, and who chose first.
  std::array<std::uint32_t, 2> inputs{kNone, kNone};
  std::uint8_t attacker = 0;
};

struct Challenge {
  enum class Kind : std::uint8_t {
    Step,       // The transition `index`.
    LateInput,  // The same, with its values still to be chosen.
    Values,     // For the inputs that wait.
    Equation,   // The equation `index` is made true.
  };
  Kind kind = Kind::Step;
  std::uint8_t side = 0;
  std::uint32_t index = 0;
  LabelId instance = kNone;  // See Action.
};

class Rules {
 public:
  Rules(Lts& system, Relation chosen) : lts(system), relation(chosen), derivatives(system, chosen.weak) {}

  Lts& lts;
  Relation relation;
  Derivatives derivatives;

  Position start(const Subjects& subjects);
  // These go on while `visit` returns true.
  void for_each_challenge(const Position& position, const std::function<bool(Challenge)>& visit);
  Derivatives::End for_each_answer(const Position& position, Challenge challenge,
                                   const std::function<bool(const Position&)>& visit);
  // For any challenge but an equation.
  Action action_of(const Position& position, Challenge challenge);

 private:
  bool for_each_instance(const Position& position, Challenge challenge,
                         const std::function<bool(Challenge)>& visit);
  Position equated(Position position, const Equation& equation);
  [[nodiscard]] bool is_foreign(LabelId label, std::size_t side) const;

  std::array<std::vector<Symbol>, 2> unmentioned_;  // See Subjects.
};

}  // namespace nupi::bisimulation
