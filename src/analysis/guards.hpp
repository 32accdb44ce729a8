// Checks on what a process does before its first prefix.
#pragma once

#include "analysis/model.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// Reports recursion that passes no prefix and no condition, `after` at the head of a replication, and an
// `idle` definition that has no head.
void check_guards(const Model& model, Diagnostics& diagnostics);

}  // namespace nupi
