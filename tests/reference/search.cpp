#include "reference/search.hpp"

#include <algorithm>
#include <tuple>

namespace nupi::reference {
namespace {

// The runs that have come to one state with one log.
struct Runs {
  State state;
  std::string log;
  double chance = 0;
};

}  // namespace

Outcomes outcomes(const Model& model, std::size_t most_steps, std::size_t most_states) {
  const Reducer reducer(model);
  Outcomes found;
  std::vector<Runs> level{{reducer.initial(), "", 1}};
  std::size_t states = 0;
  for (std::size_t taken = 0; taken < most_steps && !level.empty(); ++taken) {
    std::map<std::tuple<std::string, Ticks, std::string>, Runs> next;
    for (const Runs& runs : level) {
      std::vector<Step> steps = reducer.steps(runs.state);
      if (steps.empty())
        found.chances[(reducer.is_at_rest(runs.state) ? "done:" : "deadlock:") + runs.log] += runs.chance;
      double total = 0;
      for (const Step& step : steps) total += step.weight;
      for (Step& step : steps) {
        if (step.weight == 0) found.chances_are_exact = false;
        std::string log = runs.log;
        if (step.logged) log += (log.empty() ? " " : "; ") + *step.logged;
        Runs& joined = next[{rough_form(step.target.soup), reducer.visible_time(step.target), log}];
        joined = {std::move(step.target), log, joined.chance + runs.chance * step.weight / total};
      }
      if (states + next.size() > most_states) throw Unsupported("too many states");
    }
    states += next.size();
    level.clear();
    for (auto& [key, runs] : next) level.push_back(std::move(runs));
  }
  for (const Runs& runs : level) found.chances["steps:" + runs.log] += runs.chance;
  return found;
}

std::size_t Graph::deadlocks() const { return std::ranges::count(nodes, true, &Node::is_deadlock); }

Graph explore(const Model& model, std::size_t most_states, const Options& options) {
  const Reducer reducer(model, options);
  Graph graph;
  std::map<std::pair<std::string, Ticks>, std::size_t> numbers;
  const auto number_of = [&](const State& state) {
    const auto [entry, is_new] =
        numbers.try_emplace({canonical_form(state.soup), reducer.visible_time(state)}, numbers.size());
    if (is_new) graph.nodes.push_back({.state = state});
    if (graph.nodes.size() > most_states) throw Unsupported("too many states");
    return entry->second;
  };

  number_of(reducer.initial());
  // NOLINTNEXTLINE(modernize-loop-convert): the loop adds nodes.
  for (std::size_t from = 0; from < graph.nodes.size(); ++from) {
    for (Step& step : reducer.steps(graph.nodes[from].state)) {
      const std::size_t target = number_of(step.target);
      graph.nodes[from].edges.push_back({std::move(step), target});
    }
    Graph::Node& node = graph.nodes[from];
    node.is_deadlock = node.edges.empty() && !reducer.is_at_rest(node.state);
  }
  return graph;
}

}  // namespace nupi::reference
