// Turns agents, schemes and tests into ordinary definitions, before the files are linked.
#pragma once

#include "analysis/imports.hpp"

namespace nupi {

// The definitions join the declarations of the files.
void expand_blocks(std::vector<ParsedFile>& files, const LoadOptions& options, Model& model,
                   Diagnostics& diagnostics);

}  // namespace nupi
