// Follows a path of a searched graph with a real machine. The search merges states that differ by a renaming,
// so this is what turns a path into a run with real private names.
//
// At each state it takes the first step, in source order, that leads where it should. The run therefore does
// not depend on how the search numbered its states.
#pragma once

#include "space/search.hpp"
#include "stepper/recorder.hpp"

namespace nupi {

class Walker {
 public:
  // Starts at the initial state.
  explicit Walker(Search& search);

  // There must be a successor that is wanted. Where the run has ended, this is a repeat, and makes no record.
  void step(const std::function<bool(StateId)>& wanted);
  // From the initial state, by a shortest path to a wanted state. `first` is the lowest such state.
  void go_to_first(StateId first, const std::function<bool(StateId)>& wanted);
  // Takes a step that fails, if the present state has one, and returns its error.
  std::optional<Diagnostic> take_failing_step();
  // The state of a machine whose latest step matched these watches, or kNone if the search has not met it.
  StateId locate(const Machine& machine, std::span<const WatchId> events);

  [[nodiscard]] StateId state() const { return state_; }
  Machine& machine() { return machine_; }
  std::vector<Record> records;

 private:
  using Attempt = std::function<bool(const Move& move, std::optional<Value> drawn)>;
  bool try_moves(const Attempt& attempt);
  StateId try_move(const Move& move, std::optional<Value> drawn);
  void prefer_ends(StateId first, StateId last, std::vector<std::uint8_t>& on_path);

  Search& search_;
  Expander expander_;
  EventWatcher watcher_;
  Machine machine_;
  Machine trial_;
  Recorder recorder_;
  StateId state_ = 0;
};

}  // namespace nupi
