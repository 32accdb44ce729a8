// Turns a place where parsing stopped into a message that says what to write instead.
#pragma once

#include <optional>

#include "syntax/parser/builder.hpp"

namespace nupi::parser {

// The fault, if a file is not UTF-8 text.
std::optional<Diagnostic> check_encoding(FileId file, std::string_view source);

Diagnostic explain(const Builder& builder, const Unexpected& stop);

}  // namespace nupi::parser
