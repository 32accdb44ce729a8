// Solves the bisimulation game on the fly, as Liu and Smolka's local algorithm solves a dependency graph.
//
// Each position is taken to be the defender's until some challenge has only lost answers. A challenge tries
// further answers only when those so far are lost, and the shallowest positions are looked at first, so a
// difference near the start is found even among endless states.
#pragma once

#include "logic/bisimulation/rules.hpp"

namespace nupi::bisimulation {

class Game {
 public:
  enum class Result : std::uint8_t { Defended, Lost, Paused };

  Game(Rules& rules, const Position& start);

  // Pauses when its work is more than `most`, or when the candidates have grown. In the second case it
  // cannot go on. It throws CutShort and RunError.
  Result play(std::uint64_t most);
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  // Its positions, and their worth in states passed through in search of weak answers.
  [[nodiscard]] std::uint64_t work() const {
    constexpr std::uint64_t kStopsForPosition = 64;
    return size() + rules_.derivatives.stops_made / kStopsForPosition;
  }

  // For a position that is lost: a challenge whose answers were all lost before it.
  Challenge winning_challenge(const Position& position);

 private:
  // A position with its names numbered in order of appearance.
  struct Key {
    std::array<StateId, 2> states;
    std::uint32_t link;  // The right side's names, the ages, and the inputs that wait.

    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };
  struct Node {
    Key key{};
    std::uint32_t depth = 0;
    std::uint32_t dependents = kNone;
    std::uint32_t lost_to = kNone;  // An attack.
    bool taken_up = false;          // It is queued or expanded.
  };
  struct Attack {
    Challenge challenge;
    std::uint32_t node = 0;
    std::uint32_t standing = 0;  // Answers that are being tried.
    std::uint32_t batch = 1;     // How many to try next. It doubles, so they are listed only a few times.
  };
  struct Dependent {
    std::uint32_t attack;
    std::uint32_t next;
  };

  Key key_of(const Position& position);
  [[nodiscard]] Position position_of(Key key) const;
  std::uint32_t node_for(const Position& position, std::uint32_t depth);
  void take_up(std::uint32_t node);
  [[nodiscard]] bool is_needed(std::uint32_t node) const;
  void expand(std::uint32_t node);
  void defend(std::uint32_t attack, const Position& position);
  void propagate_losses();
  void reach_further();
  void poll();

  Rules& rules_;
  std::size_t version_;  // Of the candidates.
  boost::unordered_flat_map<Key, std::uint32_t, KeyHash> index_;
  Table<std::uint32_t> links_;
  Buffer<Node> nodes_;
  Buffer<Attack> attacks_;
  Buffer<Dependent> dependents_;

  std::vector<std::vector<std::uint32_t>> queues_;  // By depth.
  std::size_t shallowest_ = 0;
  std::vector<std::uint32_t> newly_lost_;
  std::vector<std::uint32_t> put_off_;  // Attacks whose further answers lie out of reach.
  std::size_t expanded_ = 0;

  // Of the latest key: its names, as the position had them.
  Names order_;
  std::vector<std::uint32_t> link_;
};

}  // namespace nupi::bisimulation
