// experiment.json, which says what a result folder holds.
#pragma once

#include <filesystem>

#include "experiment/experiment.hpp"

namespace nupi {

struct Manifest {
  Experiment experiment;
  Shard shard;
};

std::string manifest_text(const Manifest& manifest);
// Throws ExperimentError or FileError.
Manifest read_manifest(const std::filesystem::path& path);

// The first thing that would give different results, such as "the model's text", if there is any.
std::optional<std::string> difference(const Experiment& a, const Experiment& b);

}  // namespace nupi
