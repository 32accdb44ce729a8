// What `run` and `simulate` share, so that one run can repeat a row of a batch: --measure and --stop.
#pragma once

#include "experiment/measures.hpp"
#include "experiment/reading.hpp"
#include "model_flags.hpp"
#include "support/json.hpp"

namespace nupi::cli {

struct MeasureFlags {
  std::vector<std::string> measures;
  std::optional<std::string> stop;
};

void add_measure_flags(CommandLine& line, MeasureFlags& flags);
LoadOptions load_options(const ModelFlags& model, const MeasureFlags& flags);

// Fails as compile_model does.
Measures compile_measures(const std::shared_ptr<const Model>& model, const ModelFlags& flags,
                          const CompileOptions& options = {});

// The values of the model's measures in one run: a line for each, or an object.
std::string readings_text(const Model& model, const std::vector<Reading>& readings);
Json readings_json(const Model& model, const std::vector<Reading>& readings);

}  // namespace nupi::cli
