// The passes that warn. Each needs a model with no errors, and takes near-linear time.
//
// A correct model must get no warning, so each pass asks for evidence of a slip, and keeps quiet in doubt.
#pragma once

#include <vector>

#include "analysis/model.hpp"
#include "analysis/warnings/name_flow.hpp"
#include "analysis/warnings/usage.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// Inputs that were probably meant as calls. Cheap enough for every load.
void warn_of_doubtful_inputs(const Model& model, Diagnostics& diagnostics);

// no-sender, no-receiver, arity-clash, not-a-channel, and the near-miss that causes one.
void warn_of_channels(const Model& model, const Usage& usage, const NameFlow& flow, Diagnostics& diagnostics);
// never-matches, and the near-miss that causes one.
void warn_of_comparisons(const Model& model, const Usage& usage, const NameFlow& flow,
                         Diagnostics& diagnostics);
// shadowed, out-of-scope, unused variables, and the near-miss of a variable or a param.
void warn_of_scopes(const Model& model, const Usage& usage, Diagnostics& diagnostics);
void warn_of_unused_declarations(const Model& model, const Usage& usage, Diagnostics& diagnostics);
// The near-miss of one constant for another.
void warn_of_misspelt_constants(const Model& model, const Usage& usage, Diagnostics& diagnostics);
void warn_of_mixed_operators(const Model& model, Diagnostics& diagnostics);

// Drops the warnings that a `nupi: allow(...)` comment covers, and those that repeat an earlier one.
void silence_warnings(const Model& model, Diagnostics& diagnostics);

}  // namespace nupi
