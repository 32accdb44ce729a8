#include "experiment/schedule.hpp"

#include "experiment/statistics.hpp"

namespace nupi {
namespace {

std::uint64_t share_of(std::uint64_t total, Shard shard) {
  return (total + shard.count - 1 - shard.index) / shard.count;
}

}  // namespace

void walk_schedule(const Experiment& experiment, Shard shard, const std::function<void(const Round&)>& begin,
                   const std::function<const RunRecord&(std::uint64_t task)>& fetch) {
  const std::uint64_t points = experiment.points();
  if (experiment.precision.empty()) {
    const std::uint64_t tasks = points * experiment.runs;
    begin({shard.index, tasks, shard.count, share_of(tasks, shard)});
    for (std::uint64_t task = shard.index; task < tasks; task += shard.count) fetch(task);
    return;
  }
  std::uint64_t done = 0;
  std::uint64_t points_left = share_of(points, shard);
  for (std::uint64_t point = shard.index; point < points; point += shard.count, --points_left) {
    StoppingRule rule(experiment);
    const std::uint64_t base = point * experiment.runs;
    for (std::uint64_t run = 0; run < rule.wanted();) {
      const std::uint64_t end = rule.wanted();
      begin({base + run, base + end, 1, done + rule.expected() * points_left});
      for (; run < end; ++run) rule.add(fetch(base + run));
    }
    done += rule.wanted();
  }
}

}  // namespace nupi
