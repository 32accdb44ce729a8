#include "logic/bisimulation/game.hpp"

#include <numeric>

namespace nupi::bisimulation {
namespace {

bool are_identical(const Position& position) {
  const auto& [left, right] = position.agents;
  return left.state == right.state && left.names == right.names && position.inputs[0] == position.inputs[1];
}

}  // namespace

std::size_t Game::KeyHash::operator()(const Key& key) const {
  return State{Bits{key.link} << 64U | Bits{key.states[0]} << 32U | key.states[1]}.hash();
}

Game::Game(Rules& rules, const Position& start)
    : rules_(rules), version_(rules.lts.states.candidates.version()) {
  take_up(node_for(start, 0));
}

Game::Key Game::key_of(const Position& position) {
  const auto& [left, right] = position.agents;
  order_ = left.names;
  link_.clear();
  for (const std::uint32_t name : right.names) {
    link_.push_back(static_cast<std::uint32_t>(std::ranges::find(order_, name) - order_.begin()));
    if (link_.back() == order_.size()) order_.push_back(name);
  }
  if (rules_.relation.kind == Bisimilarity::Open) {
    // An age matters only beside those of the sent names.
    for (const std::uint32_t name : order_) {
      link_.push_back(static_cast<std::uint32_t>(std::ranges::count_if(order_, [&](std::uint32_t other) {
        return position.knowledge[other] == Knowledge::Sent && position.ages[other] <= position.ages[name];
      })));
    }
  } else if (position.inputs[0] != kNone) {
    link_.insert(link_.end(), {position.inputs[0], position.inputs[1], position.attacker});
  }
  return {{left.state, right.state}, links_.intern(link_)};
}

Position Game::position_of(Key key) const {
  const OpenStates& states = rules_.lts.states;
  Position position{{Agent{key.states[0]}, Agent{key.states[1]}}};
  auto& [left, right] = position.agents;
  const std::vector<std::uint32_t>& link = links_[key.link];
  left.names.resize(states.knowledge(left.state).size());
  std::iota(left.names.begin(), left.names.end(), 0);
  const auto rest = link.begin() + std::ssize(states.knowledge(right.state));
  right.names.assign(link.begin(), rest);
  position.name_count = static_cast<std::uint32_t>(left.names.size());
  for (const std::uint32_t name : right.names) position.name_count = std::max(position.name_count, name + 1);

  if (rules_.relation.kind == Bisimilarity::Open) {
    position.ages.assign(rest, link.end());
    position.knowledge.resize(position.name_count);
    for (const Agent& agent : position.agents) {
      for (std::size_t i = 0; i < agent.names.size(); ++i)
        position.knowledge[agent.names[i]] = states.knowledge(agent.state)[i];
    }
  } else if (rest != link.end()) {
    position.inputs = {rest[0], rest[1]};
    position.attacker = static_cast<std::uint8_t>(rest[2]);
  }
  return position;
}

std::uint32_t Game::node_for(const Position& position, std::uint32_t depth) {
  // A key takes a quick search of the names for each name.
  const std::uint64_t names = position.name_count;
  rules_.lts.states.effort += kLookUpEffort + names + names * names / 64;
  const auto [entry, added] = index_.try_emplace(key_of(position), static_cast<std::uint32_t>(nodes_.size()));
  if (added) nodes_.push_back({.key = entry->first, .depth = depth, .taken_up = are_identical(position)});
  return entry->second;
}

void Game::take_up(std::uint32_t node) {
  if (std::exchange(nodes_[node].taken_up, true)) return;
  const std::size_t depth = nodes_[node].depth;
  if (depth >= queues_.size()) queues_.resize(depth + 1);
  queues_[depth].push_back(node);
  shallowest_ = std::min(shallowest_, depth);
}

bool Game::is_needed(std::uint32_t node) const {
  for (std::uint32_t at = nodes_[node].dependents; at != kNone; at = dependents_[at].next) {
    if (nodes_[attacks_[dependents_[at].attack].node].lost_to == kNone) return true;
  }
  return node == 0;
}

Game::Result Game::play(std::uint64_t most) {
  while (nodes_[0].lost_to == kNone) {
    if (work() > most || version_ != rules_.lts.states.candidates.version()) return Result::Paused;
    for (; shallowest_ < queues_.size() && queues_[shallowest_].empty(); ++shallowest_)
      queues_[shallowest_].shrink_to_fit();
    const bool idle = shallowest_ == queues_.size();
    if (!put_off_.empty() && (idle || expanded_ > 4 * rules_.derivatives.reach)) {
      reach_further();
    } else if (idle) {
      return Result::Defended;
    } else {
      const std::uint32_t node = queues_[shallowest_].back();
      queues_[shallowest_].pop_back();
      nodes_[node].taken_up = is_needed(node);
      if (nodes_[node].taken_up) expand(node);
    }
    propagate_losses();
  }
  return Result::Lost;
}

void Game::expand(std::uint32_t node) {
  ++expanded_;
  const Position position = position_of(nodes_[node].key);
  rules_.for_each_challenge(position, [&](Challenge challenge) {
    attacks_.push_back({challenge, node});
    defend(static_cast<std::uint32_t>(attacks_.size() - 1), position);
    return nodes_[node].lost_to == kNone;
  });
}

// Finds an attack its next answers, when it has none left standing.
void Game::defend(std::uint32_t attack, const Position& position) {
  poll();
  Attack& pressed = attacks_[attack];
  const std::uint32_t depth = nodes_[pressed.node].depth + 1;
  const auto try_answer = [&](const Position& answer) {
    const std::uint32_t node = node_for(answer, depth);
    if (nodes_[node].lost_to != kNone) return true;
    dependents_.push_back({attack, nodes_[node].dependents});
    nodes_[node].dependents = static_cast<std::uint32_t>(dependents_.size() - 1);
    take_up(node);
    return ++pressed.standing < pressed.batch;
  };
  const Derivatives::End end = rules_.for_each_answer(position, pressed.challenge, std::cref(try_answer));
  if (pressed.standing > 0) {
    pressed.batch = 2 * pressed.standing;
  } else if (end == Derivatives::End::TooFar) {
    put_off_.push_back(attack);
  } else {
    nodes_[pressed.node].lost_to = attack;
    newly_lost_.push_back(pressed.node);
  }
}

void Game::propagate_losses() {
  for (std::size_t next = 0; next < newly_lost_.size() && nodes_[0].lost_to == kNone; ++next) {
    for (std::uint32_t at = nodes_[newly_lost_[next]].dependents; at != kNone; at = dependents_[at].next) {
      const std::uint32_t attack = dependents_[at].attack;
      const Node owner = nodes_[attacks_[attack].node];
      if (--attacks_[attack].standing == 0 && owner.lost_to == kNone) defend(attack, position_of(owner.key));
    }
  }
  newly_lost_.clear();
}

void Game::reach_further() {
  rules_.derivatives.reach *= 4;
  for (const std::uint32_t attack : std::exchange(put_off_, {})) {
    const Node owner = nodes_[attacks_[attack].node];
    if (owner.lost_to == kNone) defend(attack, position_of(owner.key));
  }
}

void Game::poll() {
  constexpr std::size_t kMostIndexes = std::size_t{1} << 31U;
  if (std::max({attacks_.size(), dependents_.size(), nodes_.size()}) > kMostIndexes)
    throw CutShort{Cutoff::Memory};
  rules_.lts.poll(nodes_.size(), nodes_.bytes() + attacks_.bytes() + dependents_.bytes() +
                                     index_.bucket_count() * sizeof(decltype(index_)::value_type) +
                                     links_.bytes());
}

Challenge Game::winning_challenge(const Position& position) {
  Challenge challenge = attacks_[nodes_[index_.at(key_of(position))].lost_to].challenge;
  if (challenge.instance != kNone)
    challenge.instance = rules_.lts.states.labels.renamed(challenge.instance,
                                                          [&](std::uint32_t name) { return order_[name]; });
  return challenge;
}

}  // namespace nupi::bisimulation
