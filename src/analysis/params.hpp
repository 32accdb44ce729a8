// Params are constants: they are set from outside, and worked out once before a run.
#pragma once

#include <string>
#include <vector>

#include "analysis/model.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// Replaces the value of a param for each NAME=VALUE, before names are resolved. The last for a name wins.
void apply_settings(const std::vector<std::string>& settings, Model& model, Diagnostics& diagnostics);

// Puts each param after those that it needs. Reports cycles, and `now` in a param or a channel's rate.
void order_params(Model& model, Diagnostics& diagnostics);

}  // namespace nupi
