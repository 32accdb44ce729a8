// Code for processes.
#pragma once

#include "program/compile.hpp"
#include "program/expressions.hpp"

namespace nupi {

// Compiles each definition, and what follows each site. `site_of` comes from find_sites.
void compile_processes(Emitter& out, ExpressionCompiler& expressions, const std::vector<SiteId>& site_of,
                       const CompileOptions& options);

}  // namespace nupi
