#include <fmt/core.h>

#include "analysis/report.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "experiment/meter.hpp"
#include "measure_flags.hpp"
#include "running.hpp"
#include "stepper/tracer.hpp"

namespace nupi::cli {
namespace {

struct RunFlags {
  std::string path;
  ModelFlags model;
  MeasureFlags measures;
  std::uint64_t seed = 1;
  std::uint64_t steps = UINT64_MAX;
  std::optional<double> until;
  std::optional<std::uint64_t> listed;
  std::optional<std::uint64_t> memory;
  std::optional<std::string> trace;
};

RunFlags parse_run_flags(CommandLine& line) {
  RunFlags flags;
  line.positional("FILE", flags.path, "The model; - is standard input");
  line.count({"--seed", "S", "The seed of the scheduler and the draws (default: 1)"}, flags.seed);
  line.count({"--steps", "N", "Stop after this many steps"}, flags.steps);
  line.real({"--until", "T", "Stop after the steps at this time"}, flags.until);
  add_measure_flags(line, flags.measures);
  line.count({"--list", "N", "List up to N of the processes left at the end (default: 200 stuck, 5 at rest)"},
             flags.listed);
  line.text({"--trace", "OUT", "Write each step to this file, for 'nupi step --replay'"}, flags.trace);
  add_memory_flag(line, flags.memory);
  add_model_flags(line, flags.model);
  line.parse({"nupi run specs/pass_bdi/demo.pi",
              "nupi run specs/examples/queue.pi -D clerks=2 --seed 7 --until 100 --json"});
  return flags;
}

// The logged lines, as they come. In JSON they are the first field, so that a long log need not be held.
class RunOutput {
 public:
  explicit RunOutput(bool json) : json_(json) {}

  void log(std::string_view text) {
    line_.clear();
    if (json_) {
      line_ += std::exchange(begun_, true) ? "," : kStart;
      append_json_text(line_, text);
    } else {
      line_.append(text) += '\n';
    }
    write_out(line_);
  }
  // The other fields of the JSON object.
  void finish(const Json& fields) const {
    write_out(fmt::format("{}],{}\n", begun_ ? "" : kStart, fields.dump().substr(1)));
  }

 private:
  static constexpr std::string_view kStart = R"({"output":[)";

  bool json_;
  bool begun_ = false;
  std::string line_;
};

Leftovers leftovers_of(Machine& machine, End end, const RunFlags& flags) {
  if (end != End::Done && end != End::Deadlock) return {};
  return list_leftovers(machine, flags.listed.value_or(200), flags.listed.value_or(5));
}

std::string summary(const Machine& machine, End end, bool stopped, double time, const Leftovers& leftovers) {
  constexpr auto kHow = std::to_array<std::string_view>(
      {"done", "deadlock", "stopped by --steps", "stopped by --until", "interrupted"});
  std::string text = fmt::format("{} after {}, at time {}, with seed {}",
                                 stopped ? "stopped by --stop" : kHow[static_cast<std::size_t>(end)],
                                 counted(machine.steps(), "step"), time, machine.seed());
  if (leftovers.stuck > 0) text += fmt::format("; {} stuck", leftovers.stuck);
  if (leftovers.at_rest > 0) text += fmt::format("; {} at rest", leftovers.at_rest);
  return text + "\n";
}

Json waiting_json(const Leftovers& leftovers, const Program& program) {
  const Sources& sources = program.model->sources;
  Json list = Json::array();
  for (const Waiting& waiting : leftovers.listed) {
    const Position at = sources.position(waiting.span);
    list.push(Json()
                  .set("definition", program.name_of(waiting.definition))
                  .set("file", sources.path(waiting.span.file))
                  .set("line", at.line)
                  .set("column", at.column)
                  .set("text", waiting.text)
                  .set("count", waiting.count)
                  .set("at_rest", waiting.at_rest));
  }
  return list;
}

}  // namespace

ExitStatus run_command(CommandLine& line) {
  const RunFlags flags = parse_run_flags(line);
  const auto model = std::make_shared<const Model>(
      load_model(flags.path, flags.model, load_options(flags.model, flags.measures)));
  const Measures measures =
      compile_measures(model, flags.model, flags.trace ? options_for_cast(*model) : CompileOptions());
  Machine machine(measures.program, flags.seed, limits_for(flags.memory));
  std::optional<Tracer> tracer;
  if (flags.trace) {
    refuse_to_replace(*model, *flags.trace);
    const ModelFlags& given = flags.model;
    tracer.emplace(
        machine, *flags.trace,
        TraceHeader{flags.path, given.settings, given.with, given.main, flags.seed, false, given.from});
  }

  RunOutput output(flags.model.json);
  machine.log = [&](std::string_view text) { output.log(text); };
  const auto result = [&](std::string_view end, double time) {
    return Json().set("end", end).set("steps", machine.steps()).set("time", time).set("seed", flags.seed);
  };

  Meter meter(measures, machine);
  std::vector<Reading> readings;
  End end = End::Interrupted;
  const auto end_time = [&] { return end == End::Time ? flags.until.value_or(0) : machine.now(); };
  try {
    tracer ? tracer->start(model->main) : machine.start(model->main);
    meter.begin();
    end = meter.run({flags.steps, flags.until ? Time::decimal(*flags.until) : Time::never()});
    if (end != End::Interrupted) meter.read(end_time(), readings);
  } catch (const RunError& error) {
    if (error.fault != Fault::Interrupt) {
      const Diagnostics diagnostics{explain(error, machine)};
      print_diagnostics(diagnostics, model->sources);
      if (flags.model.json)
        output.finish(
            result("error", machine.now()).set("diagnostics", to_json(diagnostics, model->sources)));
      if (tracer) tracer->commit(&error);
      return status_of(error.fault);
    }
  } catch (const FileError&) {
    if (flags.model.json) output.finish(result("error", machine.now()));
    throw;
  }

  const double time = end_time();
  const Leftovers leftovers = leftovers_of(machine, end, flags);
  if (flags.model.json) {
    output.finish(result(meter.stopped() ? "stop" : name_of(end), time)
                      .set("measures", readings_json(*model, readings))
                      .set("stuck", leftovers.stuck)
                      .set("at_rest", leftovers.at_rest)
                      .set("waiting", waiting_json(leftovers, machine.program())));
  }
  if (tracer) tracer->commit();
  write_err(summary(machine, end, meter.stopped(), time, leftovers) + readings_text(*model, readings) +
            leftovers_text(leftovers, machine.program()));
  if (end == End::Interrupted) return ExitStatus::Interrupted;
  return end == End::Deadlock ? ExitStatus::ModelAtFault : ExitStatus::Fine;
}

}  // namespace nupi::cli
