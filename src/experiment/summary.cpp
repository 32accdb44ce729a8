#include "experiment/summary.hpp"

#include <fmt/core.h>

#include <cmath>

namespace nupi {

std::vector<std::size_t> spread(std::size_t count, std::size_t most) {
  std::vector<std::size_t> chosen(std::min(count, most));
  for (std::size_t i = 1; i < chosen.size(); ++i) chosen[i] = i * (count - 1) / (chosen.size() - 1);
  return chosen;
}

std::string rounded(std::optional<double> number) {
  if (!number) return "";
  const double size = std::abs(*number);
  return size >= 1e4 && size < 1e15 ? fmt::format("{:.0f}", *number) : fmt::format("{:.5g}", *number);
}

std::string endings_text(const EndingCounts& endings) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"done", "deadlocked", "stopped by --steps", "stopped by --until", "stopped by --stop", "failed"});
  std::string text;
  for (std::size_t i = 0; i < endings.size(); ++i) {
    if (endings[i] > 0) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", endings[i], kWords[i]);
  }
  return text;
}

std::string run_text(const Experiment& experiment, std::uint64_t task, std::uint64_t seed) {
  const std::string label = experiment.label(task / experiment.runs);
  return fmt::format("run {}{}{}, seed {}", task % experiment.runs + 1, label.empty() ? "" : " at ", label,
                     seed);
}

TextTable summary_table(const Experiment& experiment, const Summary& summary, std::size_t most) {
  TextTable table;
  std::vector<std::string> headings;
  headings.reserve(experiment.sweeps.size());
  for (const Sweep& sweep : experiment.sweeps) headings.push_back(sweep.param);
  headings.insert(headings.end(), {"measure", "n", "mean", "sd", "95% low", "95% high", "ends"});
  table.numeric.assign(experiment.sweeps.size() + 1, false);
  table.numeric.insert(table.numeric.end(), {true, true, true, true, true, false});
  table.rows.push_back(std::move(headings));

  for (const PointSummary& point : summary.points) {
    if (table.rows.size() > most) {
      table.omitted += summary.quantities.size();
      continue;
    }
    const std::vector<std::size_t> places = experiment.coordinates(point.point);
    for (std::size_t q = 0; q < summary.quantities.size(); ++q) {
      std::vector<std::string>& row = table.rows.emplace_back();
      for (std::size_t i = 0; i < places.size(); ++i) row.push_back(experiment.sweeps[i].values[places[i]]);
      const Estimate& estimate = point.estimates[q];
      row.insert(row.end(), {summary.quantities[q], std::to_string(estimate.n), rounded(estimate.mean),
                             rounded(estimate.sd), rounded(estimate.low), rounded(estimate.high),
                             q == 0 ? endings_text(point.endings) : ""});
    }
  }
  return table;
}

}  // namespace nupi
