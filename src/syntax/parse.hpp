// Text to terms. The grammar stays behind these functions.
#pragma once

#include "syntax/declaration.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// Parses a whole file, and carries on at the next declaration after an error. A declaration whose name
// could be read is returned even so, with kNone for its body, so that its callers get no second error.
Declarations parse_file(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);

// Parses a file that holds just one expression, such as the value of a -D. Returns kNone after an error.
ExprId parse_expression(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);

// The same for the formula of a property, and for the expression of a measure or a stop condition.
ExprId parse_formula(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);
ExprId parse_measure(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);

}  // namespace nupi
