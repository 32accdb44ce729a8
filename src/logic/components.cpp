// Fair cycles, by Emerson and Lei's refinement of strongly connected components.
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "logic/graph.hpp"

namespace nupi {
namespace {

using Subgraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                    boost::no_property, StateId, std::uint64_t>;

// The members of each strongly connected component of the graph within these nodes.
struct Components {
  std::vector<StateId> members;  // Component by component.
  std::vector<std::uint32_t> starts;
};

Components find_components(const Graph& graph, const std::vector<StateId>& nodes) {
  std::vector<StateId> vertex(graph.size(), kNone);
  for (StateId i = 0; i < nodes.size(); ++i) vertex[nodes[i]] = i;
  std::vector<std::pair<StateId, StateId>> edges;
  for (StateId i = 0; i < nodes.size(); ++i) {
    for (const StateId to : graph.successors(nodes[i])) {
      if (vertex[graph.node(to)] != kNone) edges.emplace_back(i, vertex[graph.node(to)]);
    }
  }
  const Subgraph subgraph(boost::edges_are_sorted, edges.begin(), edges.end(),
                          static_cast<StateId>(nodes.size()), edges.size());
  edges = {};
  std::vector<std::uint32_t> component(nodes.size());
  const std::size_t count = boost::strong_components(
      subgraph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, subgraph)));

  Components found{std::vector<StateId>(nodes.size()), std::vector<std::uint32_t>(count + 2)};
  for (const std::uint32_t id : component) ++found.starts[id + 2];
  std::partial_sum(found.starts.begin(), found.starts.end(), found.starts.begin());
  for (StateId i = 0; i < nodes.size(); ++i) found.members[found.starts[component[i] + 1]++] = nodes[i];
  found.starts.pop_back();
  return found;
}

}  // namespace

std::vector<std::uint32_t> Graph::fair_components(StateSet within, std::span<const FairSets> fairness,
                                                  const StateSet& ends) const {
  within = exists_always(std::move(within));
  std::vector<StateId> open;
  for (StateId id = 0; id <= beyond_; ++id) {
    if (within[id] != 0) open.push_back(id);
  }

  std::vector<std::uint32_t> result(size(), kNone);
  for (std::uint32_t count = 0; !open.empty();) {
    const Components components = find_components(*this, std::exchange(open, {}));
    for (std::size_t i = 0; i + 1 < components.starts.size(); ++i) {
      const auto members =
          std::span(components.members)
              .subspan(components.starts[i], components.starts[i + 1] - components.starts[i]);
      const auto is_itself = [&](StateId to) { return node(to) == members[0]; };
      if (members.size() == 1 && std::ranges::none_of(successors(members[0]), is_itself)) continue;

      // Where a goal is never met, a fair path must avoid its condition. What is left is split again.
      const auto meets = [&](const StateSet& set) {
        return std::ranges::any_of(members, [&](StateId id) { return set[id] != 0; });
      };
      std::vector<const StateSet*> avoided;
      for (const auto& [condition, goal] : fairness) {
        if (ends[members[0]] == 0 && !meets(*goal) && meets(*condition)) avoided.push_back(condition);
      }
      for (const StateId id : members) {
        if (avoided.empty()) {
          result[id] = count;
        } else if (std::ranges::none_of(avoided, [&](const StateSet* set) { return (*set)[id] != 0; })) {
          open.push_back(id);
        }
      }
      count += avoided.empty() ? 1 : 0;
    }
  }
  return result;
}

}  // namespace nupi
