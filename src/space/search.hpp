// Breadth-first search of a state graph, level by level, on several threads.
//
// The numbers of states depend on the threads' timing, but the levels do not, and so neither does any count.
#pragma once

#include <chrono>

#include "space/states/expander.hpp"
#include "space/states/state_table.hpp"

namespace nupi {

enum class Cutoff : std::uint8_t { None, States, Memory, Time, Interrupt, Unfolding, Decided };

// Writes the marks of a state from its facts. Each thread makes one of its own.
using Marker = std::function<void(const Facts& facts, std::uint8_t* marks)>;

struct SearchOptions {
  unsigned jobs = 1;
  std::uint64_t max_states = UINT64_MAX;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  bool keep_edges = false;
  bool keep_labels = false;
  // A state with no step gets an edge to itself, or to its like without events, as temporal logic needs.
  bool repeat_ends = false;
  std::size_t mark_bytes = 0;
  std::function<Marker()> make_marker;
  // Called when Ctrl-C has stopped the search. It should clear the flag, which would stop the evidence too.
  std::function<void()> interrupted;
  // Called now and then, on the caller's thread.
  std::function<void(std::uint64_t states, std::uint64_t waiting, std::size_t bytes)> progress;
};

// Compressed sparse rows. The edges of state s are those from offsets[s] up to offsets[s + 1].
struct Edges {
  Buffer<std::uint64_t> offsets = Buffer<std::uint64_t>(1);
  Buffer<StateId>
      targets;  // A state that the search does not hold may be kNone, or any number past its size.
  Buffer<LabelId> labels;

  [[nodiscard]] std::span<const StateId> from(StateId state) const {
    return {targets.data() + offsets[state], targets.data() + offsets[state + 1]};
  }
};

class Search {
 public:
  // Throws RunError if Main fails before its first step.
  Search(Universe& universe, SearchOptions options);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  // Expands one more level. Returns false once the search is complete, cut off or has met an error.
  bool advance();
  void stop(Cutoff cutoff) { cutoff_ = cutoff; }

  [[nodiscard]] bool complete() const {
    return cutoff_ == Cutoff::None && !error_ && expanded_ == table_.size();
  }
  [[nodiscard]] Cutoff cutoff() const { return cutoff_; }
  // What went wrong in expanding `failed_states`, or the limit that an unfolding met.
  [[nodiscard]] const std::optional<RunError>& error() const { return error_; }
  [[nodiscard]] const std::vector<StateId>& failed_states() const { return failed_; }

  // The states below this have their marks and edges. State 0 is the initial one.
  [[nodiscard]] StateId expanded() const { return expanded_; }
  // Where each level starts, and then where the last ends.
  [[nodiscard]] const std::vector<StateId>& levels() const { return levels_; }
  [[nodiscard]] const std::uint8_t* marks(StateId state) const {
    return marks_.data() + std::size_t{state} * options_.mark_bytes;
  }
  [[nodiscard]] const Edges& edges() const { return edges_; }
  [[nodiscard]] const StateTable& table() const { return table_; }
  [[nodiscard]] Universe& universe() const { return universe_; }

  // States that differ only in the events that led to them count as one.
  [[nodiscard]] std::uint64_t states() const {
    return universe_.has_events ? counts_.plain_states : expanded_;
  }
  [[nodiscard]] std::uint64_t transitions() const { return counts_.transitions; }
  [[nodiscard]] std::uint64_t deadlocks() const { return counts_.deadlocks; }

  // Marks each state from `first` up to `last` that has a successor for which `wanted` holds. It expands them
  // again, so it needs no stored edges.
  void mark_predecessors(StateId first, StateId last, const std::function<bool(StateId)>& wanted,
                         std::vector<std::uint8_t>& marks);

 private:
  class Worker;
  class Crew;
  struct Counts {
    std::uint64_t plain_states = 0;
    std::uint64_t transitions = 0;
    std::uint64_t deadlocks = 0;
  };

  void expand_level();
  void expand_round(StateId last);
  void collect_edges();
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] bool is_level_hopeless() const;
  [[nodiscard]] Cutoff limit_reached() const;

  Universe& universe_;
  SearchOptions options_;
  StateTable table_;
  StateTable plain_table_;  // The states without their events.
  std::unique_ptr<Crew> crew_;

  std::vector<StateId> levels_{0};
  StateId expanded_ = 0;
  Buffer<std::uint8_t> marks_;
  Edges edges_;
  Counts counts_;
  std::atomic<std::uint64_t> level_steps_{0};  // Found so far in this level, equal ones too.
  std::uint64_t degree_ = 0;                   // The steps of a state in the level before.
  Cutoff cutoff_ = Cutoff::None;
  std::optional<RunError> error_;
  std::vector<StateId> failed_;
};

}  // namespace nupi
