#include "results.hpp"

#include <fmt/core.h>

#include "analysis/report.hpp"
#include "console.hpp"
#include "experiment/report/report.hpp"
#include "support/files.hpp"
#include "syntax/unicode.hpp"

namespace nupi::cli {
namespace {

std::string table_text(const TextTable& table) {
  std::vector<std::size_t> widths(table.numeric.size());
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width(row[i]));
  }
  std::string text;
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width(row[i]), ' ');
      text.append(table.numeric[i] ? padding + row[i] : row[i] + padding).append("  ");
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  if (table.omitted > 0)
    text += fmt::format("... and {} in {}\n", counted(table.omitted, "more row"), kSummaryFile);
  return text;
}

Json params_json(const Experiment& experiment, std::uint64_t point) {
  Json params = Json::object();
  const std::vector<std::size_t> places = experiment.coordinates(point);
  for (std::size_t i = 0; i < places.size(); ++i)
    params.set(experiment.sweeps[i].param, experiment.sweeps[i].values[places[i]]);
  return params;
}

Json summary_json(const Folder& folder, const Summary& summary) {
  const Experiment& experiment = folder.experiment();
  Json ends;
  for (std::size_t i = 0; i < kEndingNames.size(); ++i) ends.set(kEndingNames[i], summary.endings[i]);
  Json rows = Json::array();
  for (const PointSummary& point : summary.points) {
    for (std::size_t i = 0; i < experiment.measures.size(); ++i) {
      const Estimate& estimate = point.estimates[i];
      Json row;
      row.set("params", params_json(experiment, point.point)).set("measure", experiment.measures[i]);
      row.set("n", estimate.n).set("mean", estimate.mean).set("sd", estimate.sd);
      rows.push(std::move(row.set("ci_low", estimate.low).set("ci_high", estimate.high)));
    }
  }
  Json errors = Json::array();
  for (const Failure& failure : summary.failures) {
    errors.push(Json()
                    .set("params", params_json(experiment, failure.task / experiment.runs))
                    .set("run", failure.task % experiment.runs + 1)
                    .set("seed", failure.seed)
                    .set("message", failure.message));
  }
  Json object;
  object.set("out", folder.path().string()).set("runs", summary.runs).set("ends", std::move(ends));
  object.set("summary", std::move(rows)).set("errors", std::move(errors));
  return object;
}

void warn_of_wide_intervals(const Experiment& experiment, const Summary& summary) {
  for (std::size_t i = 0; i < experiment.precision.size(); ++i) {
    const double target = experiment.precision[i];
    const auto is_wide = [&](const PointSummary& point) { return !point.estimates[i].within(target); };
    const auto wide = static_cast<std::size_t>(std::ranges::count_if(summary.points, is_wide));
    if (target == 0 || wide == 0) continue;
    write_err(fmt::format("warning: {} did not reach the precision {}{}, since {}\n", experiment.measures[i],
                          target, experiment.sweeps.empty() ? "" : " at " + counted(wide, "point"),
                          summary.failures.empty()
                              ? fmt::format("--runs allows only {} runs", experiment.runs)
                              : "runs failed"));
  }
}

}  // namespace

void print_failure(const Experiment& experiment, const Failure& failure) {
  write_err(fmt::format("{} failed:\n{}", run_text(experiment, failure.task, failure.seed), failure.message));
}

ExitStatus publish(const Folder& folder, bool json, std::optional<std::uint64_t> shown) {
  constexpr std::size_t kMostFailuresShown = 3;
  constexpr std::size_t kMostRowsShown = 100;
  const Experiment& experiment = folder.experiment();
  const Summary summary = write_tables(folder);
  write_file(folder.file(kReportFile), report_html(experiment, folder.shard(), summary));

  for (std::size_t i = 0; i < std::min(summary.failures.size(), kMostFailuresShown); ++i) {
    if (summary.failures[i].task != shown) print_failure(experiment, summary.failures[i]);
  }
  if (json) {
    write_json(summary_json(folder, summary));
  } else {
    write_out(table_text(summary_table(experiment, summary, kMostRowsShown)));
  }
  warn_of_wide_intervals(experiment, summary);
  write_err(fmt::format("{}{}{}; see {}\n", counted(summary.runs, "run"), summary.runs == 0 ? "" : ": ",
                        endings_text(summary.endings), folder.file(kReportFile).string()));
  if (summary.failures.empty()) return ExitStatus::Fine;
  write_err(fmt::format("{} lists the seed and the error of each run that failed\n",
                        folder.file(kErrorsFile).string()));
  return ExitStatus::BadInput;
}

}  // namespace nupi::cli
