// One run that can be wound back and forward. It stores what was chosen and a few checkpoints, and makes any
// other state again by replay, so its memory does not grow with the random steps taken.
#pragma once

#include <chrono>
#include <map>

#include "analysis/load.hpp"
#include "stepper/cast.hpp"
#include "stepper/finder.hpp"

namespace nupi {

// A process that the user added: a definition of its own, whose parameters are the private names in it.
struct Addition {
  std::string text;
  Input source;
  std::string definition;
  std::vector<std::uint64_t> serials;  // Of its arguments.
  bool by_environment = false;
};

struct Action {
  enum class Kind : std::uint8_t { Random, Chosen, Wait, Add };

  Kind kind = Kind::Random;
  Move move;          // Of Chosen; Wait uses its time.
  std::string drawn;  // The text of a draw's value, or empty for a random one.
  std::shared_ptr<const Addition> addition;
};

// All that changes in a run. Nothing but actions may touch its machine, not even a preview, since the handles
// in a stored move must come out the same on every replay.
struct World {
  static constexpr std::size_t kLinesKept = 200;

  Machine machine;
  Cast cast;
  Narrator narrator;
  std::uint64_t position = 0;      // The actions so far.
  std::deque<std::string> output;  // The latest logged lines.
  std::uint64_t lines = 0;         // All of them.

  // Throws RunError or Refusal, and is then spoilt. False if a random step does not come by `until`.
  bool apply(const Action& action, Time until = Time::never());
};

class History {
 public:
  // Starts the model. Throws RunError. An interrupt is cleared once it has been obeyed.
  History(const Machine& machine, std::atomic<bool>* interrupt);

  [[nodiscard]] const World& world() const { return world_; }
  // To listen to, or to locate a step on. After any change but by `extend`, call `restore`.
  Machine& machine() { return world_.machine; }
  [[nodiscard]] std::uint64_t position() const { return world_.position; }
  [[nodiscard]] std::uint64_t length() const { return length_; }
  // The action that leads from a position to the next.
  [[nodiscard]] const Action& action_at(std::uint64_t position) const;
  // The first position with that many steps behind it, if the run goes so far.
  [[nodiscard]] std::optional<std::uint64_t> position_of_step(std::uint64_t step) const;
  [[nodiscard]] std::vector<std::shared_ptr<const Addition>> additions_so_far() const;

  // Applies an action, which takes the place of the future. If that throws or is false, call `restore`.
  bool extend(const Action& action, Time until = Time::never());
  void restore();
  void seek(std::uint64_t target);
  // A copy of the world at any position.
  [[nodiscard]] World world_at(std::uint64_t target) const;

 private:
  using Clock = std::chrono::steady_clock;
  // Random steps in a row are one entry.
  struct Entry {
    std::uint64_t position;
    std::uint64_t steps;
    Action action;
  };

  [[nodiscard]] std::vector<Entry>::const_iterator entry_at(std::uint64_t position) const;
  [[nodiscard]] const World& checkpoint_before(std::uint64_t position) const;
  void replay(std::uint64_t target, bool afresh);
  void account(Clock::time_point start);
  void thin();

  std::atomic<bool>* interrupt_;
  World world_;
  std::vector<Entry> entries_;
  std::uint64_t length_ = 0;
  std::map<std::uint64_t, World> checkpoints_;
  Clock::duration work_{};  // What a replay from the latest checkpoint would take.
  Clock::duration copying_{};
};

}  // namespace nupi
