// Warnings: what is legal, but probably not meant.
#pragma once

#include "analysis/load.hpp"

namespace nupi {

// The model must have no errors.
void warn(const Input& input, const LoadOptions& options, const Model& model, Diagnostics& diagnostics);

}  // namespace nupi
