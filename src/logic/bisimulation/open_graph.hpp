// The whole labelled graph of one process, under the early semantics.
#pragma once

#include "logic/bisimulation/lts.hpp"
#include "space/reports.hpp"
#include "space/survey.hpp"

namespace nupi::bisimulation {

// An input has one edge for new names, and one for each other value that could make a difference.
class OpenGraph {
 public:
  // It explores the first root at once, within the limits. Throws RunError.
  OpenGraph(const Subjects& subjects, Limits limits, const SearchOptions& options);

  // Its `deadlocks` are the states with no transition in which something is not at rest.
  [[nodiscard]] const Survey& survey() const { return survey_; }
  // It refers to this graph.
  GraphView view();

 private:
  struct Edge {
    StateId from;
    LabelId label;
    StateId to;
    std::uint32_t names;  // The target's, as the source and the label number them.

    auto operator<=>(const Edge&) const = default;
  };

  bool explore();
  void add_edges(StateId state);
  bool is_stuck(StateId state);
  std::string state_text(StateId state);
  std::string edge_text(const Edge& edge);

  Lts lts_;
  LabelWriter writer_;
  Table<std::uint32_t> names_;
  std::vector<Edge> edges_;
  Survey survey_;
};

}  // namespace nupi::bisimulation
