// The commands. Each has a file in commands/, and is declared and listed here.
#pragma once

#include <array>
#include <string_view>

#include "command_line.hpp"
#include "exit_status.hpp"

namespace nupi::cli {

ExitStatus check_command(CommandLine& line);
ExitStatus show_command(CommandLine& line);
ExitStatus run_command(CommandLine& line);
ExitStatus simulate_command(CommandLine& line);
ExitStatus merge_command(CommandLine& line);
ExitStatus explore_command(CommandLine& line);
ExitStatus verify_command(CommandLine& line);
ExitStatus equiv_command(CommandLine& line);
ExitStatus step_command(CommandLine& line);
ExitStatus test_command(CommandLine& line);
ExitStatus import_command(CommandLine& line);
ExitStatus examples_command(CommandLine& line);
ExitStatus lsp_command(CommandLine& line);

struct Command {
  std::string_view name;
  ExitStatus (*run)(CommandLine& line);
  std::string_view summary;
};

inline constexpr auto kCommands = std::to_array<Command>({
    {"check", check_command, "Load models, and report errors and warnings"},
    {"show", show_command, "Print a whole model as text, Unicode or LaTeX"},
    {"run", run_command, "Run a model once"},
    {"simulate", simulate_command, "Run a model many times, with statistics and plots"},
    {"merge", merge_command, "Join the shards of a simulation"},
    {"explore", explore_command, "Build the exact state graph"},
    {"verify", verify_command, "Check CTL properties over every behaviour"},
    {"equiv", equiv_command, "Check whether two processes are bisimilar"},
    {"step", step_command, "Step through a run by hand, in the terminal or a browser"},
    {"test", test_command, "Run scenario tests under every schedule"},
    {"import", import_command, "Print another tool's model as .pi text"},
    {"examples", examples_command, "List or copy the bundled models"},
    {"lsp", lsp_command, "Serve an editor through the Language Server Protocol"},
});

}  // namespace nupi::cli
