// What the stepper reads: a trace, which it replays, and the commands that people type.
#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "step/shell.hpp"

namespace nupi::fuzz {
namespace {

Stepper new_stepper(std::uint64_t seed, bool untimed, bool open) {
  const Limits limits = small_limits();
  return Stepper({subject(), {}, seed, untimed, open, limits.memory, &watchdog()}, subject_model());
}

void ignore_line(cli::Style /*style*/, std::string_view /*line*/) {}

}  // namespace

bool read_trace(std::string_view text) {
  if (text.find("import") != std::string_view::npos) return false;
  const std::filesystem::path path = scratch_folder() / "trace.jsonl";
  std::ofstream(path, std::ios::binary) << text;
  try {
    TraceReader trace(path);
    Stepper stepper = new_stepper(trace.header().seed, trace.header().untimed, false);
    cli::Shell shell(stepper, ignore_line);
    shell.open({&trace});
    for (const char* command : {"export plantuml", "back 2", "run 2"}) shell.execute(command);
    return shell.status() == cli::ExitStatus::Fine;
  } catch (const TraceError&) {
    return false;
  } catch (const ModelError&) {
    return false;
  }
}

Seeds trace_seeds() {
  Seeds seeds;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Stepper stepper = new_stepper(seed, seed % 4 == 0, false);
    if (seed % 2 == 0) stepper.add("(new z) (never<> | after(1).ask<7, z>)");
    stepper.run({.steps = 2 * seed});
    seeds.push_back(cli::exported(stepper, {}, "trace"));
  }
  return seeds;
}

bool read_commands(std::string_view text) {
  if (text.find("import") != std::string_view::npos) return false;
  Stepper stepper = new_stepper(1, false, text.starts_with('#'));
  bool refused = false;
  cli::Shell shell(stepper,
                   [&](cli::Style style, std::string_view) { refused |= style == cli::Style::Error; });
  shell.greet();
  for (const std::atomic<bool>& late = watchdog(); !text.empty() && !late;) {
    const std::string_view line = take_until(text, '\n');
    // These would write files.
    if (line.find("save") != std::string_view::npos || line.find("export") != std::string_view::npos)
      continue;
    static_cast<void>(shell.completions(line, line.substr(line.rfind(' ') + 1)));
    shell.execute(line);
  }
  return !refused;
}

Seeds command_seeds() {
  return {
      "1\n1\nback 2\nforward\ngoto start\ngoto 1\nstate\nlist\nlog 3\nquit\n",
      "break Rest(1)\nbreak state[_]\nbreak 9\nbreak\nrun 9\ndelete 1\ndelete all\nwhy\n",
      "until time 0.5\nwait 0.1\nuntil Job\nreload\nhelp run\n",
      "1\nadd r#1<1, [2]> | Client(4)\nsend never<>\nfilter Client ask 1\nstate Server\nwhy r\npage 1\n",
      "# with the environment\nlist\n1\nrun 4\nback\n3 1, b\nmore\n",
  };
}

}  // namespace nupi::fuzz
