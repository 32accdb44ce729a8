#include "running.hpp"

#include <fmt/core.h>
#include <sched.h>

#include "console.hpp"
#include "stepper/names.hpp"
#include "support/files.hpp"

namespace nupi::cli {

void add_memory_flag(CommandLine& line, std::optional<std::uint64_t>& megabytes) {
  constexpr std::uint64_t kMost = std::uint64_t{1} << 40U;
  line.count({"--max-memory", "MB", "Stop past this much memory (default: three quarters of the machine's)"},
             megabytes, {1, kMost});
}

Limits limits_for(std::optional<std::uint64_t> megabytes) {
  return {megabytes ? *megabytes << 20U : default_memory_limit(), &catch_interrupt()};
}

void add_jobs_flag(CommandLine& line, std::uint64_t& jobs) {
  cpu_set_t cores;
  jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::uint64_t>(CPU_COUNT(&cores)) : 1;
  line.count({"--jobs", "J", "Use this many threads (default: one for each core)"}, jobs, {1, CPU_SETSIZE});
}

ExitStatus status_of(Fault fault) {
  if (fault == Fault::Interrupt) return ExitStatus::Interrupted;
  return fault == Fault::Limit ? ExitStatus::NoAnswer : ExitStatus::BadInput;
}

void fail(const Diagnostic& diagnostic, Fault fault, const Sources& sources, const ModelFlags& flags) {
  print_diagnostics({diagnostic}, sources);
  if (flags.json) write_json(Json().set("diagnostics", to_json(Diagnostics{diagnostic}, sources)));
  throw Exit(status_of(fault));
}

std::shared_ptr<const Program> compile_model(const std::shared_ptr<const Model>& model,
                                             const ModelFlags& flags, const CompileOptions& options) {
  try {
    return compile(model, options);
  } catch (const RunError& error) {
    fail(error.diagnostic, error.fault, model->sources, flags);
  }
}

void refuse_to_replace(const Model& model, const std::string& path) {
  for (FileId file = 0; file < model.sources.size(); ++file) {
    std::error_code error;
    if (std::filesystem::equivalent(model.sources.path(file), path, error))
      throw FileError(fmt::format("{} is a part of the model; choose another name", path));
  }
}

std::string leftovers_text(const Leftovers& leftovers, const Program& program) {
  std::string text;
  std::uint64_t unlisted = leftovers.stuck + leftovers.at_rest;
  for (const Waiting& waiting : leftovers.listed) {
    const bool is_verdict =
        program.model->definitions[waiting.definition].name == program.model->blocks.failed;
    const std::string what = is_verdict
                                 ? "this test has failed"
                                 : fmt::format("{} {}", title_of(program, waiting.definition), waiting.text);
    text += fmt::format("{}: {}: {}{}\n", program.model->sources.place(waiting.span),
                        waiting.at_rest ? "at rest" : "stuck",
                        waiting.count == 1 ? "" : fmt::format("{} x ", waiting.count), what);
    unlisted -= waiting.count;
  }
  if (unlisted > 0 && !text.empty()) text += fmt::format("... and {} more\n", unlisted);
  return text;
}

}  // namespace nupi::cli
