#include "reference/redexes.hpp"

#include <algorithm>
#include <utility>

namespace nupi::reference {
namespace {

constexpr std::size_t kOneCopy = SIZE_MAX;  // In place of the level at which a pair forks into two copies.

bool is_replication(const Turn& turn) { return turn.part->kind == Part::Kind::Replication; }

// The copies are alike, so a path takes the first of each, except at level `fork`.
bool takes_first_copies(const Path& path, std::size_t fork = kOneCopy) {
  for (std::size_t level = 0; level < path.size(); ++level)
    if (is_replication(path[level]) && path[level].side != (level == fork ? 1 : 0)) return false;
  return true;
}

// A path, with no regard to the copies that it takes.
using Shape = std::vector<std::pair<std::ptrdiff_t, std::size_t>>;

Shape shape(const Path& path) {
  Shape turns;
  for (const Turn& turn : path)
    turns.emplace_back(turn.part - turn.soup->data(), is_replication(turn) ? 0 : turn.side);
  return turns;
}

bool match(const Source& source, const Part& output, const Part& input) {
  const Process& sender = source.at(output.place);
  const Process& receiver = source.at(input.place);
  return sender.kind == ProcessKind::Output && receiver.kind == ProcessKind::Input &&
         sender.arguments.size == receiver.binders.size && output.channel == input.channel;
}

}  // namespace

Redexes::Redexes(const Soup& soup, Unfolder& unfold) {
  find_prefixes(soup, {}, unfold);
  for (const Path& path : prefixes) {
    const Part& prefix = *path.back().part;
    const ProcessKind kind = unfold.source.at(prefix.place).kind;
    const bool acts_alone =
        kind == ProcessKind::Output ? unfold.source.is_observed(prefix.channel) : kind != ProcessKind::Input;
    if (acts_alone && takes_first_copies(path)) all.push_back({.actor = path});
  }
  find_pairs(unfold.source);
  std::erase_if(all, [](const Redex& redex) { return redex.actor.back().part->rate == 0; });
}

void Redexes::find_prefixes(const Soup& soup, const Path& above, Unfolder& unfold) {
  for (const Part& part : soup) {
    Path path = above;
    path.push_back({&soup, &part});
    std::span<const Soup> sides = part.inner;
    if (part.kind == Part::Kind::Prefix) prefixes.push_back(path);
    if (part.kind == Part::Kind::Replication) {
      const PrivateName names_before = unfold.names_made;
      Copies& made = copies[&part];
      for (const std::size_t copy : {0, 1}) {
        made.soups.at(copy) = unfold(unfold.source.at(part.place).next, part.bindings);
        made.calls.at(copy) = std::exchange(unfold.calls, {});
      }
      std::set<PrivateName> held;
      for (const Part& inner : made.soups[0]) collect_private_names(inner, held);
      made.make_names = std::ranges::any_of(held, [&](PrivateName name) { return name >= names_before; });
      sides = made.soups;
    }
    for (const Soup& side : sides) {
      find_prefixes(side, path, unfold);
      ++path.back().side;
    }
  }
}

void Redexes::find_pairs(const Source& source) {
  // The ways to take each pair, by the level at which they fork into two copies, the deepest first.
  std::map<std::pair<Shape, Shape>, std::map<std::size_t, Redex, std::greater<>>> ways;
  for (const Path& output : prefixes) {
    if (!takes_first_copies(output)) continue;
    for (const Path& input : prefixes) {
      if (!match(source, *output.back().part, *input.back().part)) continue;
      const auto [left, right] = std::ranges::mismatch(output, input);
      const bool forks = left->part == right->part;
      if (forks && left->part->kind == Part::Kind::Choice) continue;
      const std::size_t fork = forks ? static_cast<std::size_t>(left - output.begin()) : kOneCopy;
      if (takes_first_copies(input, fork)) ways[{shape(output), shape(input)}][fork] = {output, input};
    }
  }
  for (auto& [shapes, pairs] : ways) {
    for (auto& [fork, pair] : pairs) {
      pair.counts = fork == pairs.begin()->first;
      if (pair.counts || copies_matter(pair, fork)) all.push_back(pair);
    }
  }
}

// Taking from two copies a pair that one copy can form mostly just leaves a whole spare copy behind, which is
// no new state. But it is one if the copies have their own names, or if both sides commit one branch or `;`.
bool Redexes::copies_matter(const Redex& pair, std::size_t fork) const {
  if (copies.at(pair.actor[fork].part).make_names) return true;
  const Shape output = shape(pair.actor);
  const Shape input = shape(pair.receiver);
  for (std::size_t level = fork + 1; output[level] == input[level]; ++level)
    if (!is_replication(pair.actor[level])) return true;
  return false;
}

}  // namespace nupi::reference
