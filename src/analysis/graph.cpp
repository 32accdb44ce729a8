#include "analysis/graph.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "syntax/term.hpp"

namespace nupi {

DependencyGraph::DependencyGraph(std::size_t vertices, std::vector<Edge> edges)
    : edges_(std::move(edges)), component_(vertices) {
  std::ranges::sort(edges_);
  if (edges_.empty()) {
    std::iota(component_.begin(), component_.end(), 0);
    return;
  }
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, Vertex, std::uint32_t>;
  const Graph graph(boost::edges_are_sorted, edges_.begin(), edges_.end(), static_cast<Vertex>(vertices));
  boost::strong_components(
      graph, boost::make_iterator_property_map(component_.begin(), get(boost::vertex_index, graph)));
}

std::span<const DependencyGraph::Edge> DependencyGraph::edges_from(Vertex vertex) const {
  return std::ranges::equal_range(edges_, vertex, {}, &Edge::first);
}

std::vector<DependencyGraph::Vertex> DependencyGraph::order() const {
  std::vector<Vertex> result(component_.size());
  std::iota(result.begin(), result.end(), 0);
  std::ranges::sort(result, {}, [&](Vertex vertex) { return std::pair(component_[vertex], vertex); });
  return result;
}

std::vector<DependencyGraph::Vertex> DependencyGraph::shortest_cycle(Vertex start,
                                                                     std::vector<Vertex>& parent) const {
  std::vector<Vertex> queue{start};
  for (std::size_t i = 0; parent[start] == kNone; ++i) {
    for (const auto& [from, to] : edges_from(queue[i])) {
      if (component_[to] != component_[start] || parent[to] != kNone) continue;
      parent[to] = from;
      queue.push_back(to);
    }
  }
  std::vector<Vertex> cycle{parent[start]};
  while (cycle.back() != start) cycle.push_back(parent[cycle.back()]);
  std::ranges::reverse(cycle);
  return cycle;
}

std::vector<std::vector<DependencyGraph::Vertex>> DependencyGraph::cycles(std::size_t limit) const {
  std::vector<std::vector<Vertex>> result;
  std::vector<Vertex> parent(component_.size(), kNone);
  std::vector<bool> reported(component_.size());
  for (const auto& [from, to] : edges_) {
    if (from >= limit || component_[from] != component_[to] || reported[component_[from]]) continue;
    reported[component_[from]] = true;
    result.push_back(shortest_cycle(from, parent));
  }
  return result;
}

void DependencyGraph::inherit(std::vector<std::uint32_t>& marks) const {
  std::vector<std::uint32_t> shared(component_.size(), kNone);
  for (const Vertex vertex : order()) {
    std::uint32_t& mark = shared[component_[vertex]];
    mark = std::min(mark, marks[vertex]);
    for (const Edge& edge : edges_from(vertex)) mark = std::min(mark, shared[component_[edge.second]]);
  }
  for (Vertex vertex = 0; vertex < marks.size(); ++vertex) {
    if (marks[vertex] == kNone) marks[vertex] = shared[component_[vertex]];
  }
}

}  // namespace nupi
