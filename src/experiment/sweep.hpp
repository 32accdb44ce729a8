// The grid of an experiment: from the text of --sweep to a compiled model at each point.
#pragma once

#include <memory>

#include "analysis/model.hpp"
#include "experiment/experiment.hpp"

namespace nupi {

inline constexpr std::size_t kMaxSweepValues = 10'000;

// "K=1,2,5", "K=1..50", "K=0..1:0.1" or "mode=fast,safe". Throws ExperimentError.
Sweep parse_sweep(std::string_view text);

// The number that all of the text spells.
std::optional<double> parse_number(std::string_view text);

// A model is loaded once for its whole grid, so that no later edit of its files can mix two models. For that,
// this setting makes a swept param the list of its values.
std::string list_setting(const Sweep& sweep);

// In a copy of the grid that was loaded so, gives each swept param its value at one point.
void narrow_to_point(Model& copy, const Model& grid, const Experiment& experiment, std::uint64_t point);

}  // namespace nupi
