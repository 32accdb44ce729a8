// Makes the runs that a result folder still lacks, on several threads.
#pragma once

#include <functional>

#include "experiment/folder.hpp"
#include "experiment/record.hpp"
#include "program/evaluator.hpp"

namespace nupi {

struct BatchStatus {
  std::uint64_t resumed = 0;  // Runs that were in the folder already.
  std::uint64_t done = 0;     // Those too.
  std::uint64_t expected = 0;
  std::optional<RunRecord> first_failure;  // Among the new runs.
};

struct BatchOptions {
  std::uint64_t jobs = 1;
  Limits limits;  // The memory is for all jobs together.
  // Called on the caller's thread: at the start, and then several times a second.
  std::function<void(const BatchStatus&)> report = [](const BatchStatus& /*status*/) {};
};

// `grid` is the model, loaded with the list_setting of each sweep. Leaves the folder's journal complete and
// in order, or returns false if it was interrupted. Whatever stops it, the runs that ended are kept.
bool run_batch(const Folder& folder, const Model& grid, const BatchOptions& options);

}  // namespace nupi
