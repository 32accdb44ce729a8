// The interaction automaton: the state graph as an observer sees it, who notices events but not choices.
#pragma once

#include <ostream>

#include "dialects/interaction/vocabulary.hpp"

namespace nupi::uml {

// What a search found. It starts at state 0, and states from `edges.size()` on were not expanded.
struct StateGraph {
  struct Edge {
    std::uint32_t label;
    std::uint32_t target;
  };

  std::vector<std::string> labels;
  std::vector<std::vector<Edge>> edges;
};

// It is deterministic, and starts at state 0.
struct Automaton {
  struct Transition {
    Step step;
    std::uint32_t target;
  };
  struct State {
    std::set<std::string> propositions;  // Those that hold.
    bool accepting = false;
    bool cut_short = false;  // The search did not find all that can happen here.
    std::vector<Transition> transitions;
  };

  std::vector<State> states;
};

Automaton automaton_of(const Interaction& interaction, const StateGraph& graph);
void write_dot(const Interaction& interaction, const Automaton& automaton, std::ostream& out);

}  // namespace nupi::uml
