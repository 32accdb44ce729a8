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

[[noreturn]] void fail_for_contents(const std::filesystem::path& journal) {
  throw FileError(journal.string() + " does not hold what was written to it");
}

Saved survey(const std::filesystem::path& journal, const Experiment& experiment) {
  JournalReader reader(journal);
  Saved saved;
  for (RunRecord record; reader.next(record); ++saved.runs) {
    if (!fits(record, experiment)) fail_for_contents(journal);
  }
  saved.bytes = reader.offset();
  return saved;
}

// Runs that have ended, and are not yet in the journal.
struct Results {
  void add(const RunRecord& record) {
    append_entry(entries, record);
    ++runs;
    if (record.ending == Ending::Error && !first_failure)
      first_failure = RunRecord{.task = record.task, .seed = record.seed, .error = record.error};
  }

  std::string entries;
  std::uint64_t runs = 0;
  std::optional<RunRecord> first_failure;
  std::vector<std::uint64_t> crowded_out;
};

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
        Results results;
        results.add(record);
        save(results);
      }
      journal_.flush();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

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

  // A run may take microseconds, so a job takes its tasks by the handful, or it would mostly wait for the
  // lock.
  void work(Runner& runner, const Limits& limits) {
    constexpr auto kSlice = std::chrono::milliseconds(2);
    constexpr std::size_t kMostAtOnce = 1024;
    try {
      std::size_t wanted = 1;
      for (std::vector<std::uint64_t> tasks; !(tasks = take_tasks(wanted)).empty();) {
        const Clock::time_point start = Clock::now();
        run_tasks(runner, limits, tasks);
        wanted = Clock::now() - start < kSlice ? std::min(2 * wanted, kMostAtOnce) : (wanted + 1) / 2;
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      halt_ = true;
    }
    const std::scoped_lock lock(mutex_);
    if (--working_ == 0) idle_.notify_one();
  }

  // Never more than a small share of what is left, since later runs may be far longer.
  std::vector<std::uint64_t> take_tasks(std::size_t wanted) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::uint64_t> tasks;
    RunRecord scratch;
    while (round_.first < round_.end && crowded_out_.empty() && !halt_) {
      const std::uint64_t share = (round_.end - round_.first) / round_.stride / (4 * options_.jobs);
      if (tasks.size() > std::min<std::uint64_t>(wanted - 1, share)) break;
      const std::uint64_t task = std::exchange(round_.first, round_.first + round_.stride);
      if (!saved_.find(task, scratch)) tasks.push_back(task);
    }
    return tasks;
  }

  void run_tasks(Runner& runner, const Limits& limits, std::span<const std::uint64_t> tasks) {
    constexpr auto kLongestUnsaved = std::chrono::milliseconds(10);
    Results results;
    RunRecord record;
    Clock::time_point saved = Clock::now();
    for (const std::uint64_t task : tasks) {
      const Runner::Outcome outcome = runner.run(task, limits, record);
      if (outcome == Runner::Outcome::Interrupted) break;
      if (outcome == Runner::Outcome::OutOfMemory && limits.memory < options_.limits.memory) {
        results.crowded_out.push_back(task);
      } else {
        results.add(record);
      }
      if (Clock::now() - saved < kLongestUnsaved) continue;
      save(std::exchange(results, {}));
      saved = Clock::now();
    }
    save(results);
  }

  void save(const Results& results) {
    const std::scoped_lock lock(mutex_);
    journal_.append(results.entries);
    status_.done += results.runs;
    if (!status_.first_failure) status_.first_failure = results.first_failure;
    crowded_out_.insert(crowded_out_.end(), results.crowded_out.begin(), results.crowded_out.end());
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
  Batch batch(folder, grid, options, survey(path, folder.experiment()));
  JournalReader reader(path);
  reader.read_only_finals();
  FileWriter in_order(path);
  in_order.write(kJournalHeader);
  RunRecord record;
  const auto fetch = [&](std::uint64_t task) -> const RunRecord& {
    if (options.limits.interrupted()) throw Interruption();
    if (!reader.find(task, record) || !fits(record, folder.experiment())) fail_for_contents(path);
    in_order.write(reader.entry());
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
