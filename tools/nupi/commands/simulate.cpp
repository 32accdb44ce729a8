#include <fmt/core.h>

#include "analysis/report.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "experiment/batch.hpp"
#include "experiment/sweep.hpp"
#include "progress.hpp"
#include "results.hpp"
#include "running.hpp"
#include "simulate_flags.hpp"
#include "support/files.hpp"

namespace nupi::cli {
namespace {

// Warnings come from the model at its first point, since a param that is a list would mislead the analysis.
Model load_grid(const SimulateFlags& flags) {
  const Experiment& experiment = flags.manifest.experiment;
  LoadOptions first = load_options(flags.model, flags.measures);
  LoadOptions whole = first;
  for (const Sweep& sweep : experiment.sweeps) {
    first.settings.push_back(sweep.param + "=" + sweep.values[0]);
    whole.settings.push_back(list_setting(sweep));
  }
  Model grid = load_model(flags.path, flags.model, first);
  if (!experiment.sweeps.empty()) {
    Loaded loaded = load(input_for(flags.path), whole);
    grid =
        has_errors(loaded.diagnostics) ? load_model(flags.path, flags.model, whole) : std::move(loaded.model);
  }
  // On a grid, a point that does not compile only fails its own runs.
  const auto model = std::make_shared<Model>(grid);
  narrow_to_point(*model, grid, experiment, 0);
  if (experiment.points() == 1) compile_measures(model, flags.model);
  return grid;
}

// Shows a batch as it goes, and its first error at once, since that may be a reason to stop it.
struct Display {
  void show(const BatchStatus& status) {
    if (!std::exchange(started, true) && status.resumed > 0)
      write_err(fmt::format("resuming, with {} saved\n", counted(status.resumed, "run")));
    if (status.first_failure && !failure_shown) {
      progress.clear();
      print_failure(experiment,
                    {status.first_failure->task, status.first_failure->seed, status.first_failure->error});
      failure_shown = status.first_failure->task;
    }
    progress.update(status.done, status.expected, experiment.precision.empty() ? "runs" : "runs or so");
  }

  const Experiment& experiment;
  Progress progress{};
  bool started = false;
  std::optional<std::uint64_t> failure_shown;
};

}  // namespace

ExitStatus simulate_command(CommandLine& line) {
  SimulateFlags flags = parse_simulate_flags(line);
  const Model grid = load_grid(flags);
  describe_model(line, grid, flags);
  if (grid.measures.empty())
    write_err(
        "note: the model has no measures, so only the steps and times of runs are recorded; see --measure\n");

  const Folder folder(*flags.out, flags.manifest);
  Display display{folder.experiment()};
  const BatchOptions options{flags.jobs, limits_for(flags.memory),
                             [&](const BatchStatus& status) { display.show(status); }};
  constexpr std::string_view kAdvice = "The runs so far are saved, and the same command goes on from there.";
  try {
    const bool finished = run_batch(folder, grid, options);
    display.progress.clear();
    if (finished) return publish(folder, flags.model.json, display.failure_shown);
  } catch (const FileError& error) {
    throw Exit(ExitStatus::BadInput, fmt::format("{}\n{}", error.what(), kAdvice));
  }
  write_err(fmt::format("Interrupted. {}\n", kAdvice));
  return ExitStatus::Interrupted;
}

}  // namespace nupi::cli
