#include "space/search.hpp"

#include <unistd.h>

#include <fstream>

#include "space/search_crew.hpp"

namespace nupi {
namespace {

// Gives up the round under way.
struct Halt : std::exception {
  explicit Halt(Cutoff reached) : cutoff(reached) {}
  Cutoff cutoff;
};

// Of the whole process, so with all that the threads have remembered.
std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

Search::Search(Universe& universe, SearchOptions options)
    : universe_(universe), options_(std::move(options)) {
  Machine machine = universe.new_machine();
  machine.start(universe.program->model->main);
  const Successor initial{Expander(universe).state_of(machine, {})};
  StateId id = kNone;
  table_.add_missing({&initial, 1}, {&id, 1});
  crew_ = std::make_unique<Crew>(*this, options_.jobs);
}

Search::~Search() = default;

// Checking a formula needs the edges reversed, and some bytes for each state.
std::size_t Search::bytes() const {
  const std::size_t graph = edges_.offsets.bytes() + edges_.targets.bytes() + edges_.labels.bytes();
  return universe_.bytes() + table_.bytes() + plain_table_.bytes() + marks_.bytes() + 3 * graph;
}

// A level that passes the limit on states is still finished, so that what is known is the same each time. But
// with thousands of steps enabled that could take hours, and then it is left out whole, which is as
// repeatable.
bool Search::is_level_hopeless() const {
  constexpr std::uint64_t kFewSteps = 1U << 20U;
  constexpr std::uint64_t kStepsForState = 4;
  return table_.size() > options_.max_states &&
         level_steps_.load(std::memory_order_relaxed) > kFewSteps + kStepsForState * options_.max_states;
}

Cutoff Search::limit_reached() const {
  if (universe_.limits.interrupted()) return Cutoff::Interrupt;
  if (is_level_hopeless()) return Cutoff::States;
  // The tables may be about to double.
  if (bytes() + table_.bytes() / 2 > universe_.limits.memory) return Cutoff::Memory;
  if (options_.deadline && std::chrono::steady_clock::now() > *options_.deadline) return Cutoff::Time;
  return Cutoff::None;
}

bool Search::advance() {
  if (cutoff_ != Cutoff::None || error_ || complete()) return false;
  const StateId start = expanded_;
  const Counts before = counts_;
  expand_level();
  if (cutoff_ == Cutoff::Interrupt && options_.interrupted) options_.interrupted();
  if (cutoff_ == Cutoff::None && table_.size() > options_.max_states) {
    cutoff_ = Cutoff::States;
    counts_.transitions = before.transitions;
  }
  if (cutoff_ == Cutoff::States && is_level_hopeless()) {
    expanded_ = start;
    counts_ = before;
    error_.reset();
    failed_.clear();
  }
  levels_.back() = expanded_;
  degree_ = level_steps_.exchange(0) / std::max<StateId>(expanded_ - start, 1);
  return cutoff_ == Cutoff::None && !error_ && !complete();
}

void Search::expand_level() {
  // Between rounds the threads rest, and what they have put aside is freed.
  constexpr StateId kRound = 1U << 16U;
  const StateId end = table_.size();
  universe_.watchdog = [this] {
    if (const Cutoff reached = limit_reached(); reached != Cutoff::None) throw Halt(reached);
    if (resident_bytes() > universe_.limits.memory) throw Halt(Cutoff::Memory);
  };
  try {
    levels_.push_back(end);
    while (expanded_ < end && cutoff_ == Cutoff::None) {
      expand_round(expanded_ + std::min(kRound, end - expanded_));
      if (options_.progress) options_.progress(table_.size(), table_.size() - expanded_, bytes());
    }
  } catch (const std::bad_alloc&) {
    cutoff_ = Cutoff::Memory;
  } catch (const Halt& halt) {
    cutoff_ = halt.cutoff;
  }
  universe_.watchdog = nullptr;
  if (cutoff_ != Cutoff::Memory) return;
  // What the threads remember makes room for the report.
  crew_.reset();
  crew_ = std::make_unique<Crew>(*this, options_.jobs);
}

void Search::expand_round(StateId last) {
  marks_.resize(std::size_t{last} * options_.mark_bytes);
  std::atomic<Cutoff> limit = Cutoff::None;
  const auto halt = [&] {
    if (const Cutoff reached = limit_reached(); reached != Cutoff::None) limit = reached;
    return limit.load(std::memory_order_relaxed) != Cutoff::None;
  };
  StateId end = crew_->share(
      expanded_, last, [](Worker& worker, StateId from, StateId to) { worker.expand(from, to); }, halt);
  if (end < last) cutoff_ = limit;
  if (options_.keep_edges) collect_edges();

  for (const auto& worker : crew_->workers) {
    const Counts counts = std::exchange(worker->counts, {});
    counts_.transitions += counts.transitions;
    counts_.deadlocks += counts.deadlocks;
    for (const auto& [state, error] : std::exchange(worker->errors, {})) {
      if (error.fault == Fault::Error) {
        failed_.push_back(state);
      } else {
        cutoff_ = error.fault == Fault::Limit ? Cutoff::Unfolding : Cutoff::Interrupt;
        end = std::min(end, state);
      }
      // The same error whichever thread met it first: a real one before a limit, then in source order.
      const auto rank = [](const RunError& of) {
        return std::tie(of.fault, of.diagnostic.span, of.diagnostic.message);
      };
      if (error.fault != Fault::Interrupt && (!error_ || rank(error) < rank(*error_))) error_ = error;
    }
  }
  expanded_ = end;
  counts_.plain_states = plain_table_.size();
  universe_.tidy();
}

void Search::collect_edges() {
  std::vector<std::pair<Worker::Batch, const Worker*>> batches;
  for (const auto& worker : crew_->workers) {
    for (const Worker::Batch& batch : worker->batches) batches.emplace_back(batch, worker.get());
  }
  std::ranges::sort(batches, {}, [](const auto& entry) { return entry.first.first; });
  for (const auto& [batch, worker] : batches) {
    const std::uint64_t before = edges_.offsets.back();
    for (const std::uint32_t degree : std::span(worker->degrees).subspan(batch.first_degree, batch.states)) {
      edges_.offsets.push_back(edges_.offsets.back() + degree);
    }
    const std::size_t count = edges_.offsets.back() - before;
    std::copy_n(worker->targets.data() + batch.first_edge, count, edges_.targets.extend(count));
    if (options_.keep_labels)
      std::copy_n(worker->labels.data() + batch.first_edge, count, edges_.labels.extend(count));
  }
  for (const auto& worker : crew_->workers) {
    worker->batches.clear();
    worker->degrees.clear();
    worker->targets.clear();
    worker->labels.clear();
  }
}

void Search::mark_predecessors(StateId first, StateId last, const std::function<bool(StateId)>& wanted,
                               std::vector<std::uint8_t>& marks) {
  const auto job = [&](Worker& worker, StateId from, StateId to) {
    if (!options_.keep_edges) {
      worker.mark_predecessors(from, to, wanted, marks);
      return;
    }
    for (StateId state = from; state < to; ++state) {
      if (std::ranges::any_of(edges_.from(state), wanted)) marks[state] = 1;
    }
  };
  crew_->share(first, last, job, [] { return false; });
}

}  // namespace nupi
