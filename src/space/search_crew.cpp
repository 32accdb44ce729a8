#include "space/search_crew.hpp"

namespace nupi {

Search::Worker::Worker(Search& search) : search_(search), expander_(search.universe_) {
  if (search.options_.make_marker) marker_ = search.options_.make_marker();
}

void Search::Worker::expand(StateId first, StateId last) {
  search_.table_.read(first, last, states_);
  successors_.clear();
  ends_.clear();
  plain_.clear();
  plain_deadlocks_.clear();
  for (StateId state = first; state < last; ++state) {
    const std::size_t before = successors_.size();
    bool has_steps = false;
    try {
      has_steps = add_successors(states_[state - first]);
      note_facts(state);
    } catch (const RunError& error) {
      successors_.resize(before);
      errors.emplace_back(state, error);
    }
    ends_.emplace_back(successors_.size(), has_steps);
  }
  if (!plain_.empty()) count_plain_states();

  search_.level_steps_.fetch_add(successors_.size(), std::memory_order_relaxed);
  // Past the limit nothing more is stored.
  const bool has_room = search_.table_.size() <= search_.options_.max_states;
  search_.table_.find_all(successors_, ids_);
  if (has_room) search_.table_.add_missing(successors_, ids_);

  found_.resize(ids_.size());
  for (std::size_t i = 0; i < ids_.size(); ++i)
    found_[i] = std::uint64_t{ids_[i]} << 32U | successors_[i].label;
  if (search_.options_.keep_edges) batches.push_back({first, last - first, degrees.size(), targets.size()});
  std::size_t start = 0;
  for (const auto& [end, are_steps] : ends_) {
    add_edges(std::span(found_).subspan(start, end - start), are_steps);
    start = end;
  }
}

bool Search::Worker::add_successors(State state) {
  expander_.expand(state, successors_);
  const bool ends = expander_.facts().done || expander_.facts().deadlock;
  if (ends && search_.options_.repeat_ends) successors_.push_back({expander_.without_events()});
  return !ends;
}

void Search::Worker::note_facts(StateId state) {
  const Facts& facts = expander_.facts();
  if (marker_) marker_(facts, search_.marks_.data() + std::size_t{state} * search_.options_.mark_bytes);
  if (search_.universe_.has_events) {
    plain_.push_back({expander_.without_events()});
    plain_deadlocks_.push_back(facts.deadlock);
  } else if (facts.deadlock) {
    ++counts.deadlocks;
  }
}

void Search::Worker::count_plain_states() {
  search_.plain_table_.find_all(plain_, ids_);
  search_.plain_table_.add_missing(plain_, ids_,
                                   [&](std::size_t i) { counts.deadlocks += plain_deadlocks_[i] ? 1 : 0; });
}

void Search::Worker::add_edges(std::span<std::uint64_t> edges, bool are_steps) {
  // Equal edges are rare, so a filter of 256 bits rules most out without a sort.
  std::array<std::uint64_t, 4> filter{};
  std::size_t distinct = 0;
  if (edges.size() > 32) {
    std::ranges::sort(edges);
    distinct = static_cast<std::size_t>(std::ranges::unique(edges).begin() - edges.begin());
  } else {
    for (const std::uint64_t edge : edges) {
      const std::uint64_t place = edge * 0x9E3779B97F4A7C15ULL >> 56U;
      const std::uint64_t bit = std::uint64_t{1} << (place % 64);
      if ((filter[place / 64] & bit) != 0 && std::ranges::count(edges.first(distinct), edge) > 0) continue;
      filter[place / 64] |= bit;
      edges[distinct++] = edge;
    }
  }
  if (are_steps) counts.transitions += distinct;
  if (!search_.options_.keep_edges) return;
  degrees.push_back(static_cast<std::uint32_t>(distinct));
  for (const std::uint64_t edge : edges.first(distinct)) {
    targets.push_back(static_cast<StateId>(edge >> 32U));
    if (search_.options_.keep_labels) labels.push_back(static_cast<LabelId>(edge));
  }
}

void Search::Worker::mark_predecessors(StateId first, StateId last,
                                       const std::function<bool(StateId)>& wanted,
                                       std::vector<std::uint8_t>& marks) {
  successors_.clear();
  ends_.clear();
  for (StateId state = first; state < last; ++state) {
    const bool has_steps = add_successors(search_.table_[state]);
    ends_.emplace_back(successors_.size(), has_steps);
  }
  search_.table_.find_all(successors_, ids_);
  std::size_t start = 0;
  for (StateId state = first; state < last; ++state) {
    const std::size_t end = ends_[state - first].first;
    if (std::ranges::any_of(std::span(ids_).subspan(start, end - start), wanted)) marks[state] = 1;
    start = end;
  }
}

Search::Crew::Crew(Search& search, unsigned size) : search_(search), size_(size), barrier_(size) {
  workers.push_back(std::make_unique<Worker>(search));
}

Search::Crew::~Crew() {
  if (threads_.empty()) return;
  leaving_ = true;
  barrier_.arrive_and_wait();
}

void Search::Crew::start_threads() {
  while (workers.size() < size_) workers.push_back(std::make_unique<Worker>(search_));
  for (unsigned i = 1; i < size_; ++i) {
    try {
      threads_.emplace_back([this, i] {
        for (barrier_.arrive_and_wait(); !leaving_; barrier_.arrive_and_wait()) {
          work(*workers[i]);
          barrier_.arrive_and_wait();
        }
      });
    } catch (const std::system_error&) {
      barrier_
          .arrive_and_drop();  // The system has no more threads to give, so the others do this one's share.
    }
  }
}

StateId Search::Crew::share(StateId first, StateId last, const Job& job, const std::function<bool()>& halt) {
  constexpr std::uint32_t kWorthSharing = 128;
  constexpr std::uint64_t kLargestBatch = 128;
  constexpr std::uint64_t kMostSteps = 4096;
  job_ = &job;
  halt_ = &halt;
  next_ = first;
  last_ = last;
  batch_ = std::clamp<std::uint64_t>(
      std::min<std::uint64_t>((last - first) / (8 * size_), kMostSteps / (search_.degree_ + 1)), 1,
      kLargestBatch);
  if (last - first >= kWorthSharing && workers.size() < size_) start_threads();
  const bool shared = last - first >= kWorthSharing && !threads_.empty();
  if (shared) barrier_.arrive_and_wait();
  work(*workers[0]);
  if (shared) barrier_.arrive_and_wait();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return static_cast<StateId>(std::min<std::uint64_t>(next_, last));
}

void Search::Crew::work(Worker& worker) {
  try {
    while (!(*halt_)()) {
      const std::uint64_t first = next_.fetch_add(batch_, std::memory_order_relaxed);
      if (first >= last_) return;
      (*job_)(worker, static_cast<StateId>(first), static_cast<StateId>(std::min(first + batch_, last_)));
    }
  } catch (...) {
    next_ = last_;
    const std::scoped_lock lock(failure_mutex_);
    failure_ = std::current_exception();
  }
}

}  // namespace nupi
