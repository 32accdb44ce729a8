// What the commands that run a model's code share.
#pragma once

#include "exit_status.hpp"
#include "machine/report.hpp"
#include "model_flags.hpp"
#include "program/compile.hpp"

namespace nupi::cli {

// --max-memory, in megabytes.
void add_memory_flag(CommandLine& line, std::optional<std::uint64_t>& megabytes);
// Also makes Ctrl-C interrupt the work instead of killing it.
Limits limits_for(std::optional<std::uint64_t> megabytes);

// --jobs. Sets `jobs` to its default: the cores that this process may use.
void add_jobs_flag(CommandLine& line, std::uint64_t& jobs);

ExitStatus status_of(Fault fault);

// Prints the diagnostic, as JSON too if that was asked for, and throws Exit.
[[noreturn]] void fail(const Diagnostic& diagnostic, Fault fault, const Sources& sources,
                       const ModelFlags& flags);

// Fails if a param or a channel's rate has no value.
std::shared_ptr<const Program> compile_model(const std::shared_ptr<const Model>& model,
                                             const ModelFlags& flags, const CompileOptions& options = {});

// Throws FileError if writing to the path would replace one of the model's own files.
void refuse_to_replace(const Model& model, const std::string& path);

// A line for each entry, and one for the processes that are not listed.
std::string leftovers_text(const Leftovers& leftovers, const Program& program);

}  // namespace nupi::cli
