// The first pass of the compiler: where processes wait, and what they hold there.
#pragma once

#include "program/compile.hpp"

namespace nupi {

// Whether an expression holds `now`, or calls a function where those might read it.
bool might_read_now(const Terms& terms, ExprId id, bool functions_might);

// Fills in the program's sites, branches and variables, all but their entries, and what Main can reach.
// Returns the site that each term starts, or kNone. A Sequel is filed under its `;`.
std::vector<SiteId> find_sites(Program& program, const CompileOptions& options);

}  // namespace nupi
