// Which runs an experiment has, and their order. With a precision, that depends on the results so far.
#pragma once

#include <functional>

#include "experiment/experiment.hpp"
#include "experiment/record.hpp"

namespace nupi {

// Tasks that do not depend on each other: first, first + stride, and so on, below `end`.
struct Round {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::uint64_t stride = 1;
  std::uint64_t expected = 0;  // The runs of the whole shard, or a guess at them.
};

// Calls `begin` for each round, then `fetch` for each of its tasks, in order.
void walk_schedule(const Experiment& experiment, Shard shard, const std::function<void(const Round&)>& begin,
                   const std::function<const RunRecord&(std::uint64_t task)>& fetch);

}  // namespace nupi
