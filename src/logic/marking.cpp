#include "logic/marking.hpp"

namespace nupi {
namespace {

StateSet complement(StateSet set) {
  for (std::uint8_t& member : set) member ^= 1U;
  return set;
}

StateSet join(StateSet a, const StateSet& b) {
  std::ranges::transform(a, b, a.begin(), std::bit_or<>());
  return a;
}

}  // namespace

StateSet intersection(StateSet a, const StateSet& b) {
  std::ranges::transform(a, b, a.begin(), std::bit_and<>());
  return a;
}

bool is_simple(const Formulas& formulas, FormulaId id) {
  const Formula& formula = formulas[id];
  return (formula.kind == FormulaKind::AG || formula.kind == FormulaKind::EF) &&
         formulas[formula.operands[0]].propositional;
}

MarkPlan::MarkPlan(const Formulas& formulas) : formulas_(formulas), bits_(formulas.all.size(), kNone) {
  for (const Claim& claim : formulas.claims) {
    need(claim.formula, false);
    for (const Premise& premise : claim.premises) need(premise.formula, false);
  }
  if (!needs_graph_) return;
  need(formulas.ends, true);
  for (const auto& [condition, goal] : formulas.fairness) {
    need(condition, true);
    need(goal, true);
  }
}

void MarkPlan::need(FormulaId id, bool everywhere) {
  const Formula& formula = formulas_[id];
  if (!formula.propositional) {
    const bool temporal = formula.kind >= FormulaKind::EX;
    needs_graph_ |= temporal && (everywhere || !is_simple(formulas_, id));
    for (const FormulaId operand : formula.operands) need(operand, everywhere || temporal);
  } else if (everywhere && bits_[id] == kNone) {
    bits_[id] = static_cast<std::uint32_t>(propositions_.size());
    propositions_.push_back(id);
  }
}

void MarkPlan::configure(SearchOptions& options) const {
  options.keep_edges = needs_graph_;
  options.repeat_ends = true;
  options.mark_bytes = (propositions_.size() + 7) / 8;
  options.make_marker = [this] {
    return [this, judge = Judge(formulas_)](const Facts& facts, std::uint8_t* marks) mutable {
      for (std::size_t bit = 0; bit < propositions_.size(); ++bit) {
        if (judge.holds(propositions_[bit], facts)) marks[bit / 8] |= 1U << (bit % 8);
      }
    };
  };
}

Marking::Marking(const Formulas& formulas, const MarkPlan& plan, const Search& search)
    : formulas_(formulas), plan_(plan), search_(search), expander_(search.universe()), judge_(formulas) {}

void Marking::forget() {
  graph_.reset();
  temporal_.clear();
  fair_sets_.clear();
}

const Graph& Marking::graph() {
  if (!graph_) graph_.emplace(search_);
  return *graph_;
}

StateId Marking::first(FormulaId proposition, bool truth) {
  StateId& state = scanned_[{proposition, truth}];
  while (state < search_.expanded() && plan_.marked(search_, proposition, state) != truth) ++state;
  return state < search_.expanded() ? state : kNone;
}

const Facts& Marking::facts(StateId state) {
  if (std::exchange(judged_, state) != state) {
    successors_.clear();
    expander_.expand(search_.table()[state], successors_);
  }
  return expander_.facts();
}

std::optional<bool> Marking::truth(FormulaId id, StateId state, bool with_graph) {
  const Formula& formula = formulas_[id];
  if (state >= search_.expanded()) return std::nullopt;
  if (formula.propositional) return judge_.holds(id, facts(state));
  if (formula.kind < FormulaKind::EX) return connect(formula, state, with_graph);
  if (state == 0 && is_simple(formulas_, id)) {
    const bool sought = formula.kind == FormulaKind::EF;
    if (first(formula.operands[0], sought) != kNone) return sought;
    return search_.complete() ? std::optional(!sought) : std::nullopt;
  }
  if (!with_graph) return std::nullopt;
  if (sure(id, true)[state] != 0) return true;
  return sure(id, false)[state] != 0 ? std::optional(false) : std::nullopt;
}

// Kleene's logic: one operand may decide, though others are unknown.
std::optional<bool> Marking::connect(const Formula& formula, StateId state, bool with_graph) {
  const bool decisive = formula.kind != FormulaKind::And;
  std::optional<bool> result = !decisive;
  for (std::size_t i = 0; i < formula.operands.size(); ++i) {
    const std::optional<bool> operand = truth(formula.operands[i], state, with_graph);
    const bool negated = formula.kind == FormulaKind::Not || (formula.kind == FormulaKind::Implies && i == 0);
    if (!operand) {
      result.reset();
    } else if ((*operand != negated) == decisive) {
      return decisive;
    }
  }
  return result;
}

StateSet Marking::everything(bool surely) {
  StateSet set(graph().size(), 1);
  set.back() = surely ? 0 : 1;
  return set;
}

StateSet Marking::bound(FormulaId id, bool truth, bool surely) {
  return truth ? holds(id, surely) : complement(holds(id, !surely));
}

StateSet Marking::holds(FormulaId id, bool surely) {
  const Formula& formula = formulas_[id];
  const auto operand = [&](std::size_t i, bool truth = true) {
    return bound(formula.operands[i], truth, surely);
  };
  if (formula.propositional) {
    StateSet set = everything(surely);
    for (StateId state = 0; state < search_.expanded(); ++state)
      set[state] = plan_.marked(search_, id, state) ? 1 : 0;
    return set;
  }
  if (formula.kind == FormulaKind::Not) return operand(0, false);
  if (formula.kind == FormulaKind::Implies) return join(operand(0, false), operand(1));
  if (formula.kind < FormulaKind::EX) {
    StateSet set = operand(0);
    for (std::size_t i = 1; i < formula.operands.size(); ++i) {
      set = formula.kind == FormulaKind::And ? intersection(std::move(set), operand(i))
                                             : join(std::move(set), operand(i));
    }
    return set;
  }

  // Nothing leads beyond a complete graph, so its two bounds differ only there.
  const std::pair key(id, surely || search_.complete());
  if (const auto known = temporal_.find(key); known != temporal_.end()) {
    known->second.back() = surely ? 0 : 1;
    return known->second;
  }
  // A universal formula holds where its counterexample is not even possible.
  const auto counter = [&](std::size_t i) { return bound(formula.operands[i], false, !surely); };
  StateSet set;
  switch (formula.kind) {
    case FormulaKind::EX: set = graph().exists_next(operand(0)); break;
    case FormulaKind::EF: set = graph().exists_until(everything(surely), operand(0)); break;
    case FormulaKind::EG: set = always(operand(0), surely); break;
    case FormulaKind::EU: set = graph().exists_until(operand(0), operand(1)); break;
    case FormulaKind::AX: set = complement(graph().exists_next(counter(0))); break;
    case FormulaKind::AG: set = complement(graph().exists_until(everything(!surely), counter(0))); break;
    case FormulaKind::AF: set = complement(always(counter(0), !surely)); break;
    default: {
      const StateSet unmet = counter(1);
      const StateSet broken = intersection(intersection(counter(0), unmet), fair(!surely));
      set = complement(join(graph().exists_until(unmet, broken), always(unmet, !surely)));
    }
  }
  // A quantifier can make thousands of sets, and they are kept only to save time.
  if (temporal_.size() * set.size() > search_.universe().limits.memory / 16) temporal_.clear();
  return temporal_[key] = std::move(set);
}

StateSet Marking::fair(bool surely) {
  return is_constrained() ? always(everything(surely), surely) : everything(surely);
}

StateSet Marking::always(StateSet within, bool surely) {
  if (!is_constrained()) return graph().exists_always(std::move(within));
  const std::vector<std::uint32_t> components = fair_components(within, surely);
  StateSet cycles(components.size());
  std::ranges::transform(components, cycles.begin(),
                         [](std::uint32_t component) { return component != kNone ? 1 : 0; });
  return graph().exists_until(within, std::move(cycles));
}

std::vector<std::uint32_t> Marking::fair_components(StateSet within, bool surely) {
  std::vector<StateSet>& sets = fair_sets_[surely];
  if (sets.empty()) {
    in_fairness_ = true;
    for (const auto& [condition, goal] : formulas_.fairness)
      sets.insert(sets.end(), {holds(condition, !surely), holds(goal, surely)});
    in_fairness_ = false;
    sets.push_back(holds(formulas_.ends, surely));
  }
  std::vector<FairSets> fairness;
  for (std::size_t i = 0; i + 1 < sets.size(); i += 2) fairness.push_back({&sets[i], &sets[i + 1]});
  return graph().fair_components(std::move(within), fairness, sets.back());
}

}  // namespace nupi
