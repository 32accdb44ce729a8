#include "logic/bisimulation/rules.hpp"

namespace nupi::bisimulation {
namespace {

// The environment cannot have sent a name before it learnt it.
bool is_allowed(const Position& position, const Equation& equation, const Relation& relation) {
  // The only public names that are not holes are the distinct ones.
  const bool is_free = position.knowledge[equation.name] == Knowledge::Free;
  if (relation.isolates && is_free && !has_mark(equation.value[0], Mark::Hole)) return false;
  bool allowed = true;
  for_each_hole(equation.value, [&](std::uint32_t name) {
    allowed &=
        position.knowledge[name] != Knowledge::Sent || position.ages[name] <= position.ages[equation.name];
  });
  return allowed;
}

}  // namespace

Position Rules::start(const Subjects& subjects) {
  Position position{{lts.start(subjects.roots[0]), lts.start(subjects.roots[1])},
                    static_cast<std::uint32_t>(subjects.free_names.size())};
  position.knowledge.resize(position.name_count, Knowledge::Free);
  position.ages.resize(position.name_count);
  unmentioned_ = subjects.unmentioned;
  return position;
}

void Rules::for_each_challenge(const Position& position, const std::function<bool(Challenge)>& visit) {
  using Kind = Challenge::Kind;
  if (position.inputs[0] != kNone) {
    for_each_instance(position, {Kind::Values, position.attacker, position.inputs[position.attacker]}, visit);
    return;
  }
  const bool values_matter = lts.states.candidates.version() > 0;
  for (const std::uint8_t side : {0, 1}) {
    const Slice row = lts.transitions(position.agents[side].state);
    for (std::uint32_t i = row.first; i < row.first + row.size; ++i) {
      const Labels::Facts facts = lts.states.labels.facts(lts[i].label);
      const bool has_values = values_matter && facts.is_input && facts.new_names > 0;
      const bool go_on = !has_values ? visit({Kind::Step, side, i})
                         : relation.kind == Bisimilarity::Late
                             ? visit({Kind::LateInput, side, i})
                             : for_each_instance(position, {Kind::Step, side, i}, visit);
      if (!go_on) return;
    }
  }
  std::vector<Equation> tried;
  for (const std::uint8_t side : {0, 1}) {
    const Slice row = lts.equations(position.agents[side].state);
    for (std::uint32_t i = row.first; i < row.first + row.size; ++i) {
      const Equation equation = lts.equation(position.agents[side], i);
      if (!is_allowed(position, equation, relation) || std::ranges::count(tried, equation) > 0) continue;
      if (!visit({Kind::Equation, side, i})) return;
      tried.push_back(equation);
    }
  }
}

bool Rules::for_each_instance(const Position& position, Challenge challenge,
                              const std::function<bool(Challenge)>& visit) {
  Labels& labels = lts.states.labels;
  const LabelId label = lts.label_of(position.agents[challenge.side], lts[challenge.index]);
  bool go_on = true;
  lts.states.candidates.for_each_message(labels.facts(label).new_names, position.name_count,
                                         [&](FlatValue message) {
                                           const LabelId instance = labels.with_message(label, message);
                                           challenge.instance = instance == label ? kNone : instance;
                                           return go_on = visit(challenge);
                                         });
  return go_on;
}

Action Rules::action_of(const Position& position, Challenge challenge) {
  return {lts.label_of(position.agents[challenge.side], lts[challenge.index]), challenge.instance,
          position.name_count};
}

Position Rules::equated(Position position, const Equation& equation) {
  for (Agent& agent : position.agents)
    agent = lts.substituted(agent, equation, {position.knowledge.data(), position.knowledge.size()});
  for_each_hole(equation.value, [&](std::uint32_t name) {
    position.ages[name] = std::min(position.ages[name], position.ages[equation.name]);
  });
  return position;
}

// Whether the label has a public name that the side neither mentions nor can have been sent. Then no number
// of silent steps brings an answer.
bool Rules::is_foreign(LabelId label, std::size_t side) const {
  if (unmentioned_[side].empty() || label == kSilentLabel) return false;
  const Program& program = *lts.states.universe().program;
  bool foreign = false;
  for_each_word(FlatValue(lts.states.labels.words(label)).subspan(1), [&](Word word) {
    const Value value = Value::from_bits(word);
    foreign |= value.is_name() &&
               std::ranges::binary_search(unmentioned_[side], program.publics[value.id()].symbol) &&
               !lts.states.candidates.mentions(word);
  });
  return foreign;
}

Derivatives::End Rules::for_each_answer(const Position& position, Challenge challenge,
                                        const std::function<bool(const Position&)>& visit) {
  const std::size_t attacker = challenge.side;
  const std::size_t defender = 1 - attacker;
  if (challenge.kind == Challenge::Kind::Equation) {
    visit(equated(position, lts.equation(position.agents[attacker], challenge.index)));
    return Derivatives::End::Complete;
  }

  const Action action = action_of(position, challenge);
  if (relation.weak && is_foreign(action.label, defender)) return Derivatives::End::Complete;
  const bool late = challenge.kind == Challenge::Kind::LateInput;
  Position next = position;
  next.inputs[attacker] = late ? challenge.index : kNone;
  next.attacker = late ? challenge.side : 0;
  if (!late) {
    next.agents[attacker] = lts.after(position.agents[attacker], lts[challenge.index], action);
    const Labels::Facts facts =
        lts.states.labels.facts(action.instance == kNone ? action.label : action.instance);
    next.name_count += facts.new_names;
    while (relation.kind == Bisimilarity::Open && next.ages.size() < next.name_count) {
      next.knowledge.push_back(facts.is_input ? Knowledge::Received : Knowledge::Sent);
      next.ages.push_back(static_cast<std::uint32_t>(next.knowledge.size()));
    }
  }
  const auto answer = [&](const Agent& agent, std::uint32_t input) {
    next.agents[defender] = agent;
    next.inputs[defender] = input;
    return visit(next);
  };
  if (challenge.kind == Challenge::Kind::Values)
    return derivatives.for_each_after(position.agents[defender], position.inputs[defender], action,
                                      std::cref(answer));
  return derivatives.for_each(position.agents[defender], action, late, std::cref(answer));
}

}  // namespace nupi::bisimulation
