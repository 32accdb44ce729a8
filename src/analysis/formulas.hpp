// Properties, fairness and measures: from the files' declarations to resolved formulas.
#pragma once

#include <vector>

#include "analysis/imports.hpp"
#include "analysis/load.hpp"
#include "analysis/resolver.hpp"

namespace nupi {

// Puts those of the files and of the options into the model. It parses, so it comes before any Resolver.
void gather_formulas(const std::vector<ParsedFile>& files, const LoadOptions& options, Model& model,
                     Diagnostics& diagnostics);

// The resolver must have been through the rest of the model.
void resolve_formulas(Resolver& resolver, Model& model, Diagnostics& diagnostics);

}  // namespace nupi
