// What every command that loads a model shares: -D, --main, --with, --from, --json, and `-` as a file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/load.hpp"
#include "command_line.hpp"

namespace nupi::cli {

struct ModelFlags {
  std::vector<std::string> settings;
  std::vector<std::string> with;
  std::optional<std::string> main;
  bool json = false;
  bool open = false;  // An environment sends too, so an input needs no sender in the model.
  std::string from;   // A dialect, or empty.
};

std::filesystem::path bundled_library();

void add_model_flags(CommandLine& line, ModelFlags& flags);

// "mwb (Mobility Workbench, ABC), pifra (pifra), ..."
std::string dialect_list();

// Standard input is read once, and is the same text whenever `-` is named again.
Input input_for(const std::string& path);

// A command may change these, as to need no Main or to add the settings of a sweep.
LoadOptions load_options(const ModelFlags& flags);

// Prints the diagnostics. After an error it throws Exit, having printed them as JSON too if that was asked
// for.
Model load_model(const std::string& path, const ModelFlags& flags, const LoadOptions& options);
Model load_model(const std::string& path, const ModelFlags& flags);

}  // namespace nupi::cli
