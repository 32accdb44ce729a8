// The threads of a search, and what each does with a batch of states.
#pragma once

#include <barrier>
#include <thread>

#include "space/search.hpp"

namespace nupi {

class Search::Worker {
 public:
  // The edges of the states from `first`, until the caller's thread joins them to the graph.
  struct Batch {
    StateId first;
    std::uint32_t states;
    std::size_t first_degree;
    std::size_t first_edge;
  };

  explicit Worker(Search& search);

  void expand(StateId first, StateId last);
  // See Search::mark_predecessors.
  void mark_predecessors(StateId first, StateId last, const std::function<bool(StateId)>& wanted,
                         std::vector<std::uint8_t>& marks);

  Counts counts;
  std::vector<Batch> batches;
  std::vector<std::uint32_t> degrees;
  std::vector<StateId> targets;
  std::vector<LabelId> labels;
  std::vector<std::pair<StateId, RunError>> errors;

 private:
  // Returns whether the state has steps of its own, and not just an edge for its repeats.
  bool add_successors(State state);
  void note_facts(StateId state);
  void count_plain_states();
  void add_edges(std::span<std::uint64_t> edges, bool are_steps);

  Search& search_;
  Expander expander_;
  Marker marker_;
  std::vector<State> states_;
  std::vector<Successor> successors_;
  std::vector<std::pair<std::size_t, bool>> ends_;  // Of each state's successors, and whether they are steps.
  std::vector<StateId> ids_;
  std::vector<std::uint64_t> found_;  // A target above its label.
  std::vector<Successor> plain_;      // The states without their events.
  std::vector<bool> plain_deadlocks_;
};

// Shares out ranges of states. The threads start when there is first enough to share.
class Search::Crew {
 public:
  using Job = std::function<void(Worker& worker, StateId first, StateId last)>;

  Crew(Search& search, unsigned size);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // Does the job for the states from `first` up to `last`, in batches, until `halt` says to take no more.
  // Returns where the batches that were done end.
  StateId share(StateId first, StateId last, const Job& job, const std::function<bool()>& halt);

  std::vector<std::unique_ptr<Worker>> workers;

 private:
  void start_threads();
  void work(Worker& worker);

  Search& search_;
  unsigned size_;
  std::barrier<> barrier_;
  std::vector<std::jthread> threads_;
  bool leaving_ = false;

  const Job* job_ = nullptr;
  const std::function<bool()>* halt_ = nullptr;
  std::uint64_t last_ = 0;
  std::uint64_t batch_ = 1;
  alignas(64) std::atomic<std::uint64_t> next_{0};
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace nupi
