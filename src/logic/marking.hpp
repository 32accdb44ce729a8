// Where formulas hold, as far as a search shows.
//
// Each formula has two sets of states: where it surely holds, and where it surely fails, whatever lies in the
// part that the search has not expanded. In a complete graph they are complements.
#pragma once

#include "logic/formulas.hpp"
#include "logic/graph.hpp"

namespace nupi {

// The propositions that a search must mark each state with, and whether it must keep its edges.
class MarkPlan {
 public:
  explicit MarkPlan(const Formulas& formulas);

  void configure(SearchOptions& options) const;
  [[nodiscard]] bool needs_graph() const { return needs_graph_; }
  [[nodiscard]] bool marked(const Search& search, FormulaId proposition, StateId state) const {
    const std::uint32_t bit = bits_[proposition];
    return (search.marks(state)[bit / 8] >> (bit % 8) & 1U) != 0;
  }

 private:
  void need(FormulaId id, bool everywhere);

  const Formulas& formulas_;
  std::vector<std::uint32_t> bits_;  // By formula.
  std::vector<FormulaId> propositions_;
  bool needs_graph_ = false;
};

// Whether it is an invariant or a reachability question, which needs no edges to be decided at the start.
bool is_simple(const Formulas& formulas, FormulaId id);

class Marking {
 public:
  Marking(const Formulas& formulas, const MarkPlan& plan, const Search& search);

  // Whether the formula holds in a state, or nothing if that is not known yet. Unless `with_graph`, only the
  // marks are used.
  std::optional<bool> truth(FormulaId id, StateId state, bool with_graph = true);
  // Of an expanded state. They last until the next question.
  const Facts& facts(StateId state);
  // The first expanded state in which a marked proposition has this truth, or kNone.
  StateId first(FormulaId proposition, bool truth);

  // The rest need the graph. Call `forget` when the search has gone on.
  void forget();
  const Graph& graph();
  // Where the formula surely has this truth.
  StateSet sure(FormulaId id, bool truth) { return bound(id, truth, true); }
  // Where a path surely can stay for ever within the set, fairly: Graph::fair_components.
  std::vector<std::uint32_t> fair_components(StateSet within, bool surely = true);
  // After `fair_components`: where the goal of this fairness constraint surely holds.
  [[nodiscard]] const StateSet& fair_goal(std::size_t index) const {
    return fair_sets_.at(true)[2 * index + 1];
  }
  // Where a fair path surely starts.
  StateSet fair(bool surely = true);
  StateSet everything(bool surely = true);

 private:
  // Where the formula has this truth: surely, or else possibly.
  StateSet bound(FormulaId id, bool truth, bool surely);
  StateSet holds(FormulaId id, bool surely);
  [[nodiscard]] bool is_constrained() const { return !formulas_.fairness.empty() && !in_fairness_; }
  StateSet always(StateSet within, bool surely);
  std::optional<bool> connect(const Formula& formula, StateId state, bool with_graph);

  const Formulas& formulas_;
  const MarkPlan& plan_;
  const Search& search_;
  Expander expander_;
  Judge judge_;
  StateId judged_ = kNone;
  std::vector<Successor> successors_;
  std::map<std::pair<FormulaId, bool>, StateId>
      scanned_;  // Up to the first state found, or the last expanded.

  std::optional<Graph> graph_;
  std::map<std::pair<FormulaId, bool>, StateSet> temporal_;
  bool in_fairness_ = false;  // The formulas of a fairness constraint are themselves read without fairness.
  std::map<bool, std::vector<StateSet>> fair_sets_;  // Each condition and goal, and then the ends.
};

StateSet intersection(StateSet a, const StateSet& b);

}  // namespace nupi
