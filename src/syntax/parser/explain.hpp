// Turns a place where parsing stopped into a message that says what to write instead.
#pragma once

#include "syntax/parser/builder.hpp"

namespace nupi::parser {

Diagnostic explain(const Builder& builder, const Unexpected& stop);

}  // namespace nupi::parser
