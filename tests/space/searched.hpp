// A model's state graph in one line.
#pragma once

#include <map>

#include "program/compile.hpp"
#include "reference/search.hpp"
#include "space/search.hpp"
#include "support/catch.hpp"
#include "support/run.hpp"

namespace nupi::test {

using LabelCounts = std::map<std::string, std::size_t>;

struct Searched {
  // A random model may double the size of a value with each step. The limit is on the whole process, of which
  // AddressSanitizer may hold over 1 GB.
  static constexpr std::size_t kMemory = std::size_t{3} << 30U;

  explicit Searched(Model loaded, SearchOptions options = {}, bool untimed = false)
      : model(std::make_shared<const Model>(std::move(loaded))),
        universe(compile(model), {}, untimed, {.memory = kMemory}),
        search(universe, with_edges(std::move(options))) {
    while (search.advance()) {
    }
  }

  static SearchOptions with_edges(SearchOptions options) {
    options.keep_edges = options.keep_labels = true;
    return options;
  }

  [[nodiscard]] LabelCounts label_counts() const {
    LabelCounts counts;
    for (std::uint64_t edge = 0; edge < search.edges().offsets[search.expanded()]; ++edge)
      ++counts[std::string(universe.label(search.edges().labels[edge]))];
    return counts;
  }

  std::shared_ptr<const Model> model;
  Universe universe;
  Search search;
};

// Returns false if the model is too large for the reference.
inline bool check_against_reference(const std::string& text, std::size_t most_states, bool untimed = false) {
  INFO(text << (untimed ? "untimed" : ""));
  const Searched searched(model_from_text(text), {.max_states = most_states}, untimed);
  if (!searched.search.complete()) return false;
  const reference::Graph graph = reference::explore(*searched.model, 2 * most_states, {.untimed = untimed});

  LabelCounts labels;
  std::size_t transitions = 0;
  for (const reference::Graph::Node& node : graph.nodes) {
    std::set<std::pair<std::string, std::size_t>> distinct;
    for (const auto& [step, target] : node.edges) distinct.emplace(step.label, target);
    for (const auto& [label, target] : distinct) ++labels[label];
    transitions += distinct.size();
  }
  CHECK(searched.search.states() == graph.nodes.size());
  CHECK(searched.search.deadlocks() == graph.deadlocks());
  CHECK(searched.search.transitions() == transitions);
  CHECK(searched.label_counts() == labels);
  return true;
}

}  // namespace nupi::test
