// The arguments of `simulate`, and the experiment that they ask for.
#pragma once

#include "experiment/manifest.hpp"
#include "measure_flags.hpp"

namespace nupi::cli {

struct SimulateFlags {
  std::string path;
  ModelFlags model;
  MeasureFlags measures;
  std::vector<std::string> sweeps;
  std::vector<std::string> precision;
  std::optional<std::string> out;
  std::uint64_t jobs = 1;
  std::optional<std::uint64_t> memory;
  Manifest manifest;  // What needs the model is added by describe_model.
};

SimulateFlags parse_simulate_flags(CommandLine& line);
void describe_model(const CommandLine& line, const Model& model, SimulateFlags& flags);

}  // namespace nupi::cli
