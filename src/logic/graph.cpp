#include "logic/graph.hpp"

namespace nupi {

Graph::Graph(const Search& search) : edges_(search.edges()), beyond_(search.expanded()) {}

void Graph::reverse() const {
  Buffer<std::uint64_t>& offsets = reversed_.offsets;
  offsets.resize(size() + 2);
  for (StateId from = 0; from <= beyond_; ++from) {
    for (const StateId to : successors(from)) ++offsets[std::size_t{node(to)} + 2];
  }
  for (std::size_t i = 1; i < offsets.size(); ++i) offsets[i] += offsets[i - 1];
  reversed_.targets.extend(offsets.back());
  for (StateId from = 0; from <= beyond_; ++from) {
    for (const StateId to : successors(from)) reversed_.targets[offsets[std::size_t{node(to)} + 1]++] = from;
  }
}

inline std::span<const StateId> Graph::predecessors(StateId node) const {
  if (reversed_.targets.empty()) [[unlikely]]
    reverse();
  return reversed_.from(node);
}

StateSet Graph::exists_next(const StateSet& goal) const {
  StateSet result(size());
  for (StateId from = 0; from <= beyond_; ++from) {
    result[from] =
        std::ranges::any_of(successors(from), [&](StateId to) { return goal[node(to)] != 0; }) ? 1 : 0;
  }
  return result;
}

namespace {

// Applies `settle` to the open nodes, last first. Most edges lead on to higher numbers, so a few such sweeps
// often reach the fixpoint, and the edges never have to be reversed. Returns whether they did.
template <class Settle>
bool sweep(std::vector<StateId>& open, const Settle& settle) {
  constexpr int kMostSweeps = 12;
  std::size_t work = 4 * open.size();
  for (int round = 0; round < kMostSweeps && open.size() <= work; ++round) {
    work -= open.size();
    if (std::erase_if(open, settle) == 0) return true;
  }
  return open.empty();
}

}  // namespace

StateSet Graph::exists_until(const StateSet& through, StateSet goal) const {
  std::vector<StateId> open;
  for (StateId from = beyond_ + 1; from-- > 0;) {
    if (through[from] != 0 && goal[from] == 0) open.push_back(from);
  }
  const auto settle = [&](StateId from) {
    goal[from] =
        std::ranges::any_of(successors(from), [&](StateId to) { return goal[node(to)] != 0; }) ? 1 : 0;
    return goal[from] != 0;
  };
  if (sweep(open, settle)) return goal;

  std::vector<StateId> found;
  std::ranges::copy_if(open, std::back_inserter(found), settle);
  while (!found.empty()) {
    const StateId to = found.back();
    found.pop_back();
    for (const StateId from : predecessors(to)) {
      if (through[from] != 0 && std::exchange(goal[from], 1) == 0) found.push_back(from);
    }
  }
  return goal;
}

StateSet Graph::exists_always(StateSet within) const {
  std::vector<StateId> open;
  for (StateId from = beyond_ + 1; from-- > 0;) {
    if (within[from] != 0) open.push_back(from);
  }
  const auto stays = [&](StateId to) { return within[node(to)] != 0; };
  const auto settle = [&](StateId from) {
    within[from] = std::ranges::any_of(successors(from), stays) ? 1 : 0;
    return within[from] == 0;
  };
  if (sweep(open, settle)) return within;

  std::vector<std::uint32_t> ways(size());
  std::vector<StateId> lost;
  for (const StateId from : open) {
    ways[from] = static_cast<std::uint32_t>(std::ranges::count_if(successors(from), stays));
    if (ways[from] == 0) lost.push_back(from);
  }
  while (!lost.empty()) {
    const StateId to = lost.back();
    lost.pop_back();
    within[to] = 0;
    for (const StateId from : predecessors(to)) {
      if (ways[from] == 0) continue;
      if (--ways[from] == 0) lost.push_back(from);
    }
  }
  return within;
}

std::vector<std::uint32_t> Graph::distances(const StateSet& through, const StateSet& goal) const {
  std::vector<std::uint32_t> distance(size(), kNone);
  std::vector<StateId> queue;
  for (StateId to = 0; to <= beyond_; ++to) {
    if (goal[to] == 0) continue;
    distance[to] = 0;
    queue.push_back(to);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const StateId from : predecessors(queue[next])) {
      if (through[from] == 0 || distance[from] != kNone) continue;
      distance[from] = distance[queue[next]] + 1;
      queue.push_back(from);
    }
  }
  return distance;
}

}  // namespace nupi
