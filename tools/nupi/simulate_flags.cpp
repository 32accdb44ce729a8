#include "simulate_flags.hpp"

#include <fmt/format.h>

#include <cmath>

#include "experiment/sweep.hpp"
#include "running.hpp"

namespace nupi::cli {
namespace {

constexpr std::uint64_t kMostRunsForPrecision = 1'000'000;

Shard parse_shard(const CommandLine& line, const std::string& text) {
  constexpr double kMostShards = 1e6;
  const std::size_t slash = text.find('/');
  const double index = parse_number(text.substr(0, slash)).value_or(-1);
  const double count = slash == std::string::npos ? 0 : parse_number(text.substr(slash + 1)).value_or(0);
  if (index < 0 || index >= count || count > kMostShards || index != std::floor(index) ||
      count != std::floor(count)) {
    line.reject(fmt::format("--shard needs I/N, with I from 0 to N - 1 and N up to {}, but got '{}'",
                            kMostShards, text));
  }
  return {static_cast<std::uint64_t>(index), static_cast<std::uint64_t>(count)};
}

void add_sweeps(const CommandLine& line, const SimulateFlags& flags, Experiment& experiment) {
  for (const std::string& text : flags.sweeps) {
    Sweep sweep = parse_sweep(text);
    const auto sets_it = [&](const std::string& setting) {
      return setting.substr(0, setting.find_first_of(" =")) == sweep.param;
    };
    if (std::ranges::count(experiment.sweeps, sweep.param, &Sweep::param) > 0)
      line.reject(
          fmt::format("{0} is swept twice; list its values once, as in --sweep {0}=1,2", sweep.param));
    if (std::ranges::any_of(flags.model.settings, sets_it))
      line.reject(fmt::format("{} is both set by -D and swept", sweep.param));
    experiment.sweeps.push_back(std::move(sweep));
  }
  if (experiment.points() > kMaxPoints)
    line.reject(fmt::format("the sweeps make more than the limit of {} points", kMaxPoints));
}

// A width for one measure beats a width for all, whichever comes first.
std::vector<double> parse_precision(const CommandLine& line, const std::vector<std::string>& texts,
                                    const std::vector<std::string>& measures) {
  std::vector<double> widths(texts.empty() ? 0 : measures.size());
  double for_all = 0;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    const double width = parse_number(text.substr(equals + 1)).value_or(0);
    if (width <= 0)
      line.reject(fmt::format("--precision needs W or NAME=W, with W above 0, but got '{}'", text));
    const std::string name = text.substr(0, equals);
    const auto measure = std::ranges::find(measures, name);
    if (equals == std::string::npos) {
      for_all = width;
    } else if (measure != measures.end()) {
      widths[static_cast<std::size_t>(measure - measures.begin())] = width;
    } else {
      line.reject(fmt::format("the model has no measure '{}'; it has {}", name, fmt::join(measures, ", ")));
    }
  }
  std::ranges::replace(widths, 0.0, for_all);
  return widths;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("+,-./:=_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

// In a fixed order, and without --jobs, --shard and --out, so that the files do not depend on those.
std::string command_text(const SimulateFlags& flags) {
  const Experiment& experiment = flags.manifest.experiment;
  std::string text = "nupi simulate " + shell_word(flags.path);
  const auto add = [&](const char* name, const auto& value) {
    text += fmt::format(" {} {}", name, shell_word(fmt::to_string(value)));
  };
  const auto add_if = [&](const char* name, const auto& optional) {
    if (optional) add(name, *optional);
  };
  if (!flags.model.from.empty()) add("--from", flags.model.from);
  for (const std::string& file : flags.model.with) add("--with", file);
  add_if("--main", flags.model.main);
  for (const std::string& setting : flags.model.settings) add("-D", setting);
  for (const std::string& sweep : flags.sweeps) add("--sweep", sweep);
  for (const std::string& measure : flags.measures.measures) add("--measure", measure);
  add("--runs", experiment.runs);
  for (const std::string& width : flags.precision) add("--precision", width);
  add_if("--until", experiment.until);
  add_if("--steps", experiment.steps);
  add_if("--stop", experiment.stop);
  add_if("--sample", experiment.sample);
  if (experiment.max_instant != Experiment().max_instant) add("--max-instant", experiment.max_instant);
  add("--seed", experiment.seed);
  return text;
}

}  // namespace

SimulateFlags parse_simulate_flags(CommandLine& line) {
  SimulateFlags flags;
  Experiment& experiment = flags.manifest.experiment;
  std::optional<std::uint64_t> runs;
  std::optional<std::string> shard;
  line.positional("FILE", flags.path, "The model; - is standard input");
  line.text({"--out", "DIR", "The result folder; the same command resumes in it", true}, flags.out);
  line.count({"--runs", "N", "Runs at each point; with --precision, the most"}, runs, {1, kMaxRuns});
  line.texts({"--sweep", "K=VALUES", "Vary a param: K=1,2,5 or K=1..50 or K=0..1:0.1 or K=fast,safe"},
             flags.sweeps);
  line.texts(
      {"--precision", "[NAME=]W", "Run until each interval, or this measure's, is within W of its middle"},
      flags.precision);
  line.real({"--until", "T", "Stop a run after the steps at this time"}, experiment.until);
  line.count({"--steps", "N", "Stop a run after this many steps"}, experiment.steps);
  add_measure_flags(line, flags.measures);
  line.real({"--sample", "DT", "Record the measures at times 0, DT, 2 DT and so on"}, experiment.sample,
            RealRange::Positive);
  line.count({"--seed", "S", "The seed that each run's own is made from (default: 1)"}, experiment.seed);
  add_jobs_flag(line, flags.jobs);
  line.text({"--shard", "I/N", "Make only part I of N, counted from 0, for 'nupi merge' to join"}, shard);
  line.count(
      {"--max-instant", "N", "Without --steps, fail a run after N steps at one time (default: 100 million)"},
      experiment.max_instant, {1, INT64_MAX});
  add_memory_flag(line, flags.memory);
  add_model_flags(line, flags.model);
  line.parse({"nupi simulate specs/examples/epidemic.pi --runs 100 --until 50 --sample 1 --out epidemic",
              "nupi simulate specs/examples/lossy_protocol.pi --sweep loss=0..0.5:0.1 --runs 30 --out grid",
              "nupi simulate specs/examples/lossy_protocol.pi --precision complete=0.01 --out precise"});

  if (!runs && flags.precision.empty()) line.reject("--runs is required, unless --precision is given");
  experiment.runs = runs.value_or(kMostRunsForPrecision);
  if (shard) flags.manifest.shard = parse_shard(line, *shard);
  if (experiment.sample.value_or(1) < 1e-9) line.reject("--sample must be at least 1e-9, where times tie");
  if (experiment.samples() > kMaxSamples)
    line.reject(fmt::format("--until and --sample make more than the limit of {} samples", kMaxSamples));
  add_sweeps(line, flags, experiment);
  experiment.version = NUPI_VERSION;
  experiment.dialect = flags.model.from;
  experiment.settings = flags.model.settings;
  experiment.added_measures = flags.measures.measures;
  experiment.stop = flags.measures.stop;
  experiment.command = command_text(flags);
  return flags;
}

void describe_model(const CommandLine& line, const Model& model, SimulateFlags& flags) {
  Experiment& experiment = flags.manifest.experiment;
  experiment.main = model.terms.symbols[model.definitions[model.main].name];
  for (FileId file = 0; file < model.sources.size(); ++file) {
    const std::string& path = model.sources.path(file);
    const bool is_flag = path.starts_with("<-") || path == "<measure>";
    if (!is_flag || file == 0) experiment.files.push_back({path, std::string(model.sources.text(file))});
  }
  for (const Measure& measure : model.measures)
    experiment.measures.push_back(model.terms.symbols[measure.name]);
  if (experiment.measures.empty() && !flags.precision.empty())
    line.reject("--precision needs a measure; declare one, or add one with --measure 'n = count(Name)'");
  experiment.precision = parse_precision(line, flags.precision, experiment.measures);
}

}  // namespace nupi::cli
