#include "logic/evidence.hpp"

#include <fmt/core.h>

namespace nupi {
namespace {

bool is_existential(FormulaKind kind) {
  return kind == FormulaKind::EX || kind == FormulaKind::EF || kind == FormulaKind::EG ||
         kind == FormulaKind::EU;
}

// The truth of an operand that works towards this truth of a connective.
bool operand_truth(const Formula& formula, std::size_t operand, bool truth) {
  return truth !=
         (formula.kind == FormulaKind::Not || (formula.kind == FormulaKind::Implies && operand == 0));
}

class Explainer {
 public:
  Explainer(const Formulas& formulas, const MarkPlan& plan, Marking& marking, Search& search)
      : formulas_(formulas), plan_(plan), marking_(marking), search_(search), walker_(search) {}

  Evidence run(FormulaId id, bool truth) {
    constexpr std::size_t kMostStuck = 20;
    explain(id, truth);
    Machine& machine = walker_.machine();
    if (!machine.can_step() && machine.ending() == End::Deadlock)
      evidence_.stuck = list_leftovers(machine, kMostStuck, 0);
    evidence_.steps = std::move(walker_.records);
    for (const auto& [after_steps, text] : evidence_.remarks) {
      if (after_steps > 0) evidence_.steps[after_steps - 1].notes.push_back(text);
    }
    return std::move(evidence_);
  }

 private:
  void remark(std::string text) { evidence_.remarks.push_back({walker_.records.size(), std::move(text)}); }
  void state_truth(FormulaId id, bool truth, std::string_view more = "") {
    const Formula& formula = formulas_[id];
    if (formula.kind == FormulaKind::Deadlock && truth) {
      remark("this is a deadlock");
      return;
    }
    std::string text = fmt::format("here '{}' {}{}", formulas_.text(id), truth ? "holds" : "is false", more);
    const char* joint = ", as ";
    for (const FormulaId operand : formula.operands) {
      if (formulas_[operand].kind != FormulaKind::Count) continue;
      text += fmt::format("{}'{}' is {}", std::exchange(joint, " and "), formulas_.text(operand),
                          marking_.facts(walker_.state()).tallies[formulas_[operand].index]);
    }
    remark(std::move(text));
  }

  void explain(FormulaId id, bool truth) {
    const Formula& formula = formulas_[id];
    if (formula.kind >= FormulaKind::EX) {
      explain_temporal(id, truth);
    } else if (formula.kind < FormulaKind::Not || formula.operands.empty()) {
      state_truth(id, truth);
    } else if (formula.kind == FormulaKind::Not || (formula.kind == FormulaKind::And) != truth) {
      const std::size_t reason = pick_reason(formula, truth);
      explain(formula.operands[reason], operand_truth(formula, reason, truth));
    } else {
      explain_all(id, truth);
    }
  }

  // Of the operands that decide a connective, the one with the shortest run as far as that is known.
  std::size_t pick_reason(const Formula& formula, bool truth) {
    const std::vector<StateId>& levels = search_.levels();
    std::pair<std::ptrdiff_t, std::size_t> best(PTRDIFF_MAX, 0);
    for (std::size_t i = 0; i < formula.operands.size(); ++i) {
      const FormulaId operand = formula.operands[i];
      const bool wanted = operand_truth(formula, i, truth);
      if (marking_.truth(operand, walker_.state()) != wanted) continue;
      std::ptrdiff_t length =
          formulas_[operand].propositional
              ? 0
              : std::ssize(levels) + (has_run_to_show(formulas_, operand, wanted) ? 1 : 2);
      if (at_start() && is_simple(formulas_, operand) && has_run_to_show(formulas_, operand, wanted)) {
        length = std::ranges::upper_bound(levels, marking_.first(formulas_[operand].operands[0], wanted)) -
                 levels.begin();
      }
      best = std::min(best, {length, i});
    }
    return best.second;
  }

  // Every operand plays its part, but a run can follow only one.
  void explain_all(FormulaId id, bool truth) {
    constexpr std::size_t kMostListed = 4;
    const Formula& formula = formulas_[id];
    std::size_t followed = formula.operands.size();
    for (std::size_t i = formula.operands.size(); i-- > 0 && followed == formula.operands.size();) {
      if (has_run_to_show(formulas_, formula.operands[i], operand_truth(formula, i, truth))) followed = i;
    }
    if (formula.operands.size() > kMostListed ||
        (formula.propositional && formula.kind != FormulaKind::Implies)) {
      state_truth(id, truth);
    } else {
      for (std::size_t i = 0; i < formula.operands.size(); ++i) {
        const FormulaId operand = formula.operands[i];
        if (i == followed || formulas_[operand].kind <= FormulaKind::True) continue;
        if (has_run_to_show(formulas_, operand, operand_truth(formula, i, truth))) {
          state_truth(operand, operand_truth(formula, i, truth));
        } else {
          explain(operand, operand_truth(formula, i, truth));
        }
      }
    }
    if (followed < formula.operands.size())
      explain(formula.operands[followed], operand_truth(formula, followed, truth));
  }

  void explain_temporal(FormulaId id, bool truth) {
    const Formula& formula = formulas_[id];
    if (is_existential(formula.kind) != truth) {
      if (formula.kind == FormulaKind::EF) {
        remark(fmt::format("no run from {} comes to '{}'", walker_.records.empty() ? "the start" : "here",
                           formulas_.text(formula.operands[0])));
      } else {
        state_truth(id, truth, truth ? ", on every path" : ": no path from here does that");
      }
      return;
    }
    if (!walker_.records.empty() && walker_.machine().can_step())
      state_truth(id, truth, ", as what follows shows");
    const FormulaId first = formula.operands[0];
    const FormulaId last = formula.operands.back();
    switch (formula.kind) {
      case FormulaKind::EX:
      case FormulaKind::AX: step_into(marking_.sure(first, truth)); break;
      case FormulaKind::EF:
      case FormulaKind::AG:
        if (at_start() && is_simple(formulas_, id)) {
          walker_.go_to_first(marking_.first(first, truth),
                              [&](StateId state) { return plan_.marked(search_, first, state) == truth; });
        } else {
          go_to(marking_.everything(), marking_.sure(first, truth));
        }
        break;
      case FormulaKind::EU: go_to(marking_.sure(first, true), marking_.sure(last, true)); break;
      case FormulaKind::AU: {
        const StateSet unmet = marking_.sure(last, false);
        if (go_to(unmet, intersection(intersection(marking_.sure(first, false), unmet), marking_.fair()))) {
          remark(fmt::format("'{}' has not come yet", formulas_.text(last)));
          explain(first, false);
          return;
        }
      }
        [[fallthrough]];
      default: stay_for_ever(last, truth); return;
    }
    explain(last, truth);
  }

  [[nodiscard]] bool at_start() const { return walker_.state() == 0; }

  void step_into(const StateSet& set) {
    if (!walker_.machine().can_step()) remark("the run has ended, so this state repeats, with no step");
    walker_.step([&](StateId state) { return set[marking_.graph().node(state)] != 0; });
  }

  // By a shortest path. Returns false, and stays, if there is none.
  bool go_to(const StateSet& through, const StateSet& goal, bool must_move = false) {
    const Graph& graph = marking_.graph();
    const std::vector<std::uint32_t> distances = graph.distances(through, goal);
    std::uint32_t left = distances[walker_.state()];
    if (must_move) {
      left = kNone;
      for (const StateId next : graph.successors(walker_.state()))
        left = std::min(left, distances[graph.node(next)]);
      ++left;
    }
    if (left == kNone) return false;
    while (left-- > 0) walker_.step([&](StateId state) { return distances[graph.node(state)] == left; });
    return true;
  }

  // To the nearest fair cycle, and once round it by way of each goal of fairness that it holds.
  void stay_for_ever(FormulaId id, bool truth) {
    const StateSet within = marking_.sure(id, truth);
    const std::vector<std::uint32_t> components = marking_.fair_components(within);
    const auto where = [&](const auto& test) {
      StateSet set(components.size());
      std::ranges::transform(components, set.begin(), test);
      return set;
    };
    go_to(within, where([](std::uint32_t component) { return component != kNone; }));
    const std::string text = formulas_.text(id);
    if (!walker_.machine().can_step()) {
      remark(fmt::format("the run ends here, and '{}' {}", text, truth ? "held to the end" : "did not come"));
      return;
    }

    const StateId start = walker_.state();
    const std::size_t first_step = walker_.records.size();
    const StateSet cycle = where([&](std::uint32_t component) { return component == components[start]; });
    for (std::size_t i = 0; i < formulas_.fairness.size(); ++i)
      go_to(cycle, intersection(marking_.fair_goal(i), cycle));
    StateSet home(components.size());
    home[start] = 1;
    go_to(cycle, home, walker_.records.size() == first_step);
    walker_.records[first_step].starts_loop = true;
    remark(fmt::format(
        "this is again the state before step {}: the loop can repeat for ever{}, and '{}' {} holds",
        first_step + 1, formulas_.fairness.empty() ? "" : ", fairly", text, truth ? "always" : "never"));
  }

  const Formulas& formulas_;
  const MarkPlan& plan_;
  Marking& marking_;
  Search& search_;
  Walker walker_;
  Evidence evidence_;
};

}  // namespace

bool has_run_to_show(const Formulas& formulas, FormulaId id, bool truth) {
  const Formula& formula = formulas[id];
  if (formula.kind >= FormulaKind::EX) return is_existential(formula.kind) == truth;
  for (std::size_t i = 0; i < formula.operands.size() && !formula.propositional; ++i) {
    if (has_run_to_show(formulas, formula.operands[i], operand_truth(formula, i, truth))) return true;
  }
  return false;
}

Evidence find_evidence(const Formulas& formulas, const MarkPlan& plan, Marking& marking, Search& search,
                       FormulaId id, bool truth) {
  return Explainer(formulas, plan, marking, search).run(id, truth);
}

}  // namespace nupi
