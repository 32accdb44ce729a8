// Who needs whom: the graphs of calls and of params. Boost.Graph stays behind this class.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace nupi {

class DependencyGraph {
 public:
  using Vertex = std::uint32_t;
  using Edge = std::pair<Vertex, Vertex>;  // The first needs the second.

  DependencyGraph(std::size_t vertices, std::vector<Edge> edges);

  // Every vertex, after those that it needs, except within a cycle.
  [[nodiscard]] std::vector<Vertex> order() const;
  // One shortest cycle for each strong component that has one through a vertex below `limit`. It starts at
  // the least such vertex.
  [[nodiscard]] std::vector<std::vector<Vertex>> cycles(std::size_t limit) const;
  // `marks` has a value, or UINT32_MAX, for each vertex. Gives each vertex with none the value of one that
  // it needs, however indirectly.
  void inherit(std::vector<std::uint32_t>& marks) const;

 private:
  [[nodiscard]] std::span<const Edge> edges_from(Vertex vertex) const;
  std::vector<Vertex> shortest_cycle(Vertex start, std::vector<Vertex>& parent) const;

  std::vector<Edge> edges_;               // Sorted.
  std::vector<std::uint32_t> component_;  // An edge never leads to a higher one.
};

}  // namespace nupi
