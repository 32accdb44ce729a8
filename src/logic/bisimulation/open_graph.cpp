#include "logic/bisimulation/open_graph.hpp"

#include <fmt/format.h>

#include <numeric>

namespace nupi::bisimulation {

OpenGraph::OpenGraph(const Subjects& subjects, Limits limits, const SearchOptions& options)
    : lts_(subjects, limits, options), writer_(*subjects.program, {}) {
  try {
    lts_.start(subjects.roots[0]);
    while (!explore()) {
    }
    if (const auto& doubt = lts_.states.candidates.doubt()) throw RunError(Fault::Error, *doubt);
    survey_.complete = true;
  } catch (const CutShort& stop) {
    survey_.cutoff = stop.cutoff;
  } catch (const std::bad_alloc&) {
    survey_.cutoff = Cutoff::Memory;
  }
  std::erase_if(edges_, [&](const Edge& edge) { return edge.from >= survey_.states; });
  survey_.transitions = edges_.size();
}

// Returns false if more values came to matter on the way.
bool OpenGraph::explore() {
  const std::size_t version = lts_.states.candidates.version();
  edges_.clear();
  survey_ = {};
  for (StateId state = 0; state < lts_.states.size(); ++state) {
    add_edges(state);
    if (version != lts_.states.candidates.version()) return false;
    ++survey_.states;
    survey_.deadlocks += is_stuck(state) ? 1 : 0;
  }
  return true;
}

void OpenGraph::add_edges(StateId state) {
  Labels& labels = lts_.states.labels;
  const auto known = static_cast<std::uint32_t>(lts_.states.knowledge(state).size());
  Agent agent{state, Names(known)};
  std::iota(agent.names.begin(), agent.names.end(), 0);
  const auto first = std::ssize(edges_);
  const Slice row = lts_.transitions(state);
  const Candidates& candidates = lts_.states.candidates;
  for (std::uint32_t i = row.first; i < row.first + row.size; ++i) {
    const Transition transition = lts_[i];
    const auto add = [&](LabelId label) {
      lts_.poll(0, edges_.size() * sizeof(Edge));
      const Agent target =
          lts_.after(agent, transition, {transition.label, label == transition.label ? kNone : label, known});
      edges_.push_back(
          {state, label, target.state, names_.intern({target.names.data(), target.names.size()})});
      return true;
    };
    if (labels.facts(transition.label).is_input) {
      candidates.for_each_message(labels.facts(transition.label).new_names, known, [&](FlatValue message) {
        return add(labels.with_message(transition.label, message));
      });
    } else {
      add(transition.label);
    }
  }
  std::sort(edges_.begin() + first, edges_.end());
  edges_.erase(std::unique(edges_.begin() + first, edges_.end()), edges_.end());
}

bool OpenGraph::is_stuck(StateId state) {
  return lts_.transitions(state).size == 0 && !lts_.states.load(state).particles.at_rest();
}

// The known names come first, with the numbers that labels give them.
std::string OpenGraph::state_text(StateId state) {
  const OpenStates::Mixture mixture = lts_.states.unfolded(state);
  std::vector<std::uint32_t> numbers = mixture.numbers;
  numbers.resize(mixture.particles.name_count, kNone);
  auto count = static_cast<std::uint32_t>(mixture.known.size());
  for (std::uint32_t& number : numbers) number = number == kNone ? count++ : number;

  Particles particles = mixture.particles;
  for (std::uint32_t& name : particles.names) name = numbers[name];
  std::string text = particles_text(lts_.states.universe(), particles);
  for (std::uint32_t name = 0; name < mixture.known.size(); ++name)
    text += (name == 0 ? "\nknown outside: " : ", ") + writer_.name(name);
  return text;
}

std::string OpenGraph::edge_text(const Edge& edge) {
  const auto known = static_cast<std::uint32_t>(lts_.states.knowledge(edge.from).size());
  std::vector<std::string> changes;
  const std::vector<std::uint32_t>& names = names_[edge.names];
  for (std::uint32_t name = 0; name < names.size(); ++name) {
    if (names[name] != name)
      changes.push_back(fmt::format("{} to {}", writer_.name(names[name]), writer_.name(name)));
  }
  const std::string action = writer_.action(lts_.states.labels.words(edge.label), known);
  return changes.empty() ? action : fmt::format("{} {{{}}}", action, fmt::join(changes, ", "));
}

GraphView OpenGraph::view() {
  const auto count = static_cast<StateId>(survey_.states);
  const auto node = [this, count](StateId state, bool described) {
    const auto leaving = std::ranges::equal_range(edges_, state, {}, &Edge::from);
    return GraphView::Node{described ? state_text(state) : "", is_stuck(state),
                           std::ranges::any_of(leaving, [&](const Edge& edge) { return edge.to >= count; })};
  };
  const auto for_each_edge = [this, count](const GraphView::Visit& visit) {
    for (const Edge& edge : edges_) {
      if (edge.to < count) visit(edge.from, edge_text(edge), edge.to);
    }
  };
  return {count, node, for_each_edge};
}

}  // namespace nupi::bisimulation
