#include "commands.hpp"
#include "console.hpp"
#include "running.hpp"
#include "step/server.hpp"
#include "step/terminal.hpp"

namespace nupi::cli {
namespace {

struct StepFlags {
  std::string path;
  ModelFlags model;
  std::optional<std::uint64_t> seed;
  bool untimed = false;
  std::optional<std::string> replay;
  std::optional<std::uint64_t> at;
  std::optional<std::uint64_t> page_size;
  bool web = false;
  std::optional<std::uint64_t> port;
  std::optional<std::uint64_t> memory;
};

StepFlags parse_step_flags(CommandLine& line) {
  StepFlags flags;
  line.positional("FILE", flags.path, "The model; - is standard input");
  line.count({"--seed", "S", "The seed of random steps and draws (default: 1)"}, flags.seed);
  line.flag("--untimed", flags.untimed, "Treat every timer and rated step as an instant one");
  line.flag("--open", flags.model.open, "Play the environment too: take outputs, and send to inputs");
  line.text({"--replay", "TRACE", "Open a trace, with the settings that it was made with"}, flags.replay);
  line.count({"--at", "N", "Open the trace after step N (default: at its end)"}, flags.at);
  line.count({"--page-size", "N", "Lines on a page of a list (default: a screenful, or 10000 for a script)"},
             flags.page_size, {1, 1'000'000});
  line.flag("--web", flags.web, "Step in a browser, at the address that is printed");
  line.count({"--port", "P", "The port for --web; 0 picks a free one (default: 31415, if it is free)"},
             flags.port, {0, 65535});
  add_memory_flag(line, flags.memory);
  add_model_flags(line, flags.model);
  line.parse({"nupi step specs/examples/phones.pi", "nupi step specs/examples/phones.pi --web",
              "nupi run specs/examples/phones.pi --steps 20 --trace run.jsonl",
              "nupi step specs/examples/phones.pi --replay run.jsonl --at 12"});
  if (flags.at && !flags.replay) line.reject("--at needs --replay");
  if (flags.port && !flags.web) line.reject("--port needs --web");
  if (flags.page_size && flags.web) line.reject("--page-size works in the terminal, not with --web");
  if (flags.model.open && flags.web)
    line.reject("--open works in the terminal; on the page, use 'add' to send and receive");
  return flags;
}

// What the command line gives beats what the trace remembers.
void adopt(const TraceHeader& header, StepFlags& flags) {
  ModelFlags& model = flags.model;
  model.settings.insert(model.settings.begin(), header.settings.begin(), header.settings.end());
  if (model.with.empty()) model.with = header.with;
  if (model.from.empty()) model.from = header.from;
  if (!model.main) model.main = header.main;
  if (!flags.seed) flags.seed = header.seed;
  flags.untimed |= header.untimed;
}

ExitStatus step(StepFlags flags) {
  std::optional<TraceReader> trace;
  if (flags.replay) adopt(trace.emplace(*flags.replay).header(), flags);
  Stepper::Setup setup{input_for(flags.path), load_options(flags.model), flags.seed.value_or(1),
                       flags.untimed, flags.model.open};
  if (flags.memory) setup.memory = *flags.memory << 20U;
  // Elsewhere Ctrl-C ends the command, as there is no prompt to come back to.
  if (is_interactive() && !flags.model.json && !flags.web) setup.interrupt = &catch_interrupt();

  const auto model = std::make_shared<const Model>(load_model(flags.path, flags.model, setup.options));
  try {
    Stepper stepper(std::move(setup), model);
    const Opening opening{trace ? &*trace : nullptr, flags.at};
    if (flags.web) return step_in_browser(stepper, opening, flags.port, flags.model.json);
    return step_in_terminal(stepper, opening, flags.page_size, flags.model.json);
  } catch (const ModelError& error) {
    fail(error.diagnostics.front(), error.fault, error.model->sources, flags.model);
  }
}

}  // namespace

ExitStatus step_command(CommandLine& line) {
  try {
    return step(parse_step_flags(line));
  } catch (const TraceError& error) {
    write_err(error.what() + std::string("\n"));
    return ExitStatus::BadInput;
  }
}

}  // namespace nupi::cli
