// All that a model can do, found by trying every step of the reducer.
#pragma once

#include "reference/reducer.hpp"

namespace nupi::reference {

struct Outcomes {
  // The chance of each way to end, written "done: first line; second line". A run that takes all the steps
  // that it may ends in "steps", whatever could come next.
  std::map<std::string, double> chances;
  // False if a step of weight 0 was met. Then only the set of outcomes holds, and not their chances.
  bool chances_are_exact = true;
};

// Both throw Unsupported once they have met more than `most_states`.
Outcomes outcomes(const Model& model, std::size_t most_steps, std::size_t most_states);

struct Graph {
  struct Edge {
    Step step;
    std::size_t target = 0;
  };
  struct Node {
    State state;
    std::vector<Edge> edges;
    bool is_deadlock = false;
  };
  std::vector<Node> nodes;  // Breadth first, from the initial state.

  [[nodiscard]] std::size_t deadlocks() const;
};

Graph explore(const Model& model, std::size_t most_states, const Options& options = {});

}  // namespace nupi::reference
