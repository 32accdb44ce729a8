// The passes that warn. Each needs a model with no errors.
#pragma once

#include "analysis/model.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// Inputs that were probably meant as calls. Cheap enough for every load.
void warn_of_doubtful_inputs(const Model& model, Diagnostics& diagnostics);

}  // namespace nupi
