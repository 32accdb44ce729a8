// A searched graph for people and for other tools.
#pragma once

#include <ostream>

#include "space/search.hpp"

namespace nupi {

// A graph to be written. It starts at state 0.
struct GraphView {
  struct Node {
    std::string text;  // If it is to be described.
    bool stuck = false;
    bool cut = false;  // It has edges to states that were not expanded.
  };
  using Visit = std::function<void(StateId from, std::string_view label, StateId to)>;

  StateId states = 0;
  std::function<Node(StateId state, bool described)> node;
  std::function<void(const Visit& visit)> for_each_edge;
};

// The states that were expanded, by a search that kept its edges and labels.
GraphView view_of(const Search& search);
void write_dot(const GraphView& graph, std::ostream& out);
void write_aldebaran(const GraphView& graph, std::ostream& out);

// A line for each process, with the private names as #1, #2 and so on.
std::string particles_text(const Universe& universe, const Particles& particles);

// What seems to keep a search from ending, such as "messages on job pile up", each with its place.
std::vector<Note> what_grows(const Search& search);

}  // namespace nupi
