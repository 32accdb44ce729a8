#include "experiment/batch.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "experiment/journal.hpp"
#include "experiment/runner.hpp"
#include "experiment/schedule.hpp"
#include "support/files.hpp"

namespace nupi {
namespace {

struct Interruption : std::exception {};

// What is whole in a journal.
struct Saved {
  std::uint64_t runs = 0;
  std::uint64_t bytes = 0;
};

Saved survey(const std::filesystem::path& journal) {
  JournalReader reader(journal);
  Saved saved;
  for (RunRecord record; reader.next(record);) ++saved.runs;
  saved.bytes = reader.offset();
  return saved;
}

class Batch {
 public:
  Batch(const Folder& folder, const Model& grid, const BatchOptions& options, Saved saved)
      : options_(options),
        journal_(folder.file(kJournalFile), saved.bytes),
        saved_(folder.file(kJournalFile), saved.bytes),
        runners_(options.jobs, Runner(folder.experiment(), grid)),
        status_{saved.runs, saved.runs} {}

  // Returns when all of the round's runs are in the journal.
  void run(const Round& round) {
    round_ = round;
    status_.expected = std::max(round.expected, status_.done);
    options_.report(status_);
    while (round_.first < round_.end) {
      run_threads();
      // Whether a run has memory enough must not depend on how many run beside it.
      for (const std::uint64_t task : std::exchange(crowded_out_, {})) {
        RunRecord record;
        if (runners_[0].run(task, options_.limits, record) == Runner::Outcome::Interrupted)
          throw Interruption();
        save(record, encode(record));
      }
      journal_.flush();
    }
  }

 private:
  void run_threads() {
    const std::uint64_t tasks = (round_.end - round_.first - 1) / round_.stride + 1;
    const std::uint64_t jobs = std::min(options_.jobs, tasks);
    const Limits limits{options_.limits.memory / jobs, &halt_};
    std::vector<std::jthread> threads;
    try {
      working_ = jobs;
      for (std::size_t i = 0; i < jobs; ++i) threads.emplace_back([&, i] { work(runners_[i], limits); });
      watch();
    } catch (...) {
      halt_ = true;
      throw;
    }
    threads.clear();
    if (failure_) std::rethrow_exception(failure_);
    journal_.flush();
    if (halt_) throw Interruption();
  }

  void watch() {
    constexpr auto kTick = std::chrono::milliseconds(50);
    std::unique_lock lock(mutex_);
    while (!idle_.wait_for(lock, kTick, [&] { return working_ == 0; })) {
      if (options_.limits.interrupted()) halt_ = true;
      if (!failure_) journal_.flush();
      const BatchStatus status = status_;
      lock.unlock();
      options_.report(status);
      lock.lock();
    }
    if (options_.limits.interrupted()) halt_ = true;
  }

  void work(Runner& runner, const Limits& limits) {
    std::unique_lock lock(mutex_);
    try {
      RunRecord record;
      while (const std::optional<std::uint64_t> task = next_task(record)) {
        lock.unlock();
        const Runner::Outcome outcome = runner.run(*task, limits, record);
        const std::string entry = encode(record);
        lock.lock();
        if (outcome == Runner::Outcome::OutOfMemory && limits.memory < options_.limits.memory) {
          crowded_out_.push_back(*task);
        } else if (outcome != Runner::Outcome::Interrupted) {
          save(record, entry);
        }
      }
    } catch (...) {
      if (!lock) lock.lock();
      if (!failure_) failure_ = std::current_exception();
      halt_ = true;
    }
    if (--working_ == 0) idle_.notify_one();
  }

  std::optional<std::uint64_t> next_task(RunRecord& scratch) {
    while (round_.first < round_.end && crowded_out_.empty() && !halt_) {
      const std::uint64_t task = std::exchange(round_.first, round_.first + round_.stride);
      if (!saved_.find(task, scratch)) return task;
    }
    return std::nullopt;
  }

  void save(const RunRecord& record, std::string_view entry) {
    journal_.append(entry);
    ++status_.done;
    if (record.ending == Ending::Error && !status_.first_failure)
      status_.first_failure = RunRecord{.task = record.task, .seed = record.seed, .error = record.error};
  }

  const BatchOptions& options_;
  JournalWriter journal_;
  JournalReader saved_;
  std::vector<Runner> runners_;

  // Every step reads this, so it has a cache line to itself.
  alignas(64) std::atomic<bool> halt_ = false;
  alignas(64) std::mutex mutex_;  // For the journals, and all below.
  std::condition_variable idle_;
  Round round_;  // What is left of it.
  std::uint64_t working_ = 0;
  std::vector<std::uint64_t> crowded_out_;  // Tasks that outgrew one job's share of the memory.
  BatchStatus status_;
  std::exception_ptr failure_;
};

}  // namespace

bool run_batch(const Folder& folder, const Model& grid, const BatchOptions& options) {
  const std::filesystem::path path = folder.file(kJournalFile);
  Batch batch(folder, grid, options, survey(path));
  JournalReader reader(path);
  FileWriter in_order(path);
  in_order.write(kJournalHeader);
  RunRecord record;
  const auto fetch = [&](std::uint64_t task) -> const RunRecord& {
    if (options.limits.interrupted()) throw Interruption();
    if (!reader.find(task, record) || !fits(record, folder.experiment()))
      throw FileError(path.string() + " does not hold what was written to it");
    in_order.write(encode(record));
    return record;
  };
  try {
    walk_schedule(folder.experiment(), folder.shard(), [&](const Round& round) { batch.run(round); }, fetch);
  } catch (const Interruption&) {
    return false;
  }
  in_order.commit();
  return true;
}

}  // namespace nupi
