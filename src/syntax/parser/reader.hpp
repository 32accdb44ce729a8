// The grammar's entry points, so that only one file is compiled with it.
#pragma once

#include "syntax/parser/builder.hpp"
#include "syntax/tokens.hpp"

namespace nupi::parser {

// These throw Unexpected or Rejected. An offset is that of a token, or of the end of the source.
std::uint32_t read_declaration(Builder& builder, std::uint32_t offset);
ExprId read_expression(Builder& builder);
ExprId read_formula(Builder& builder);

// As those in tokens.hpp.
std::uint32_t declaration_start_size(std::string_view text);
// All that comes before the next declaration.
std::uint32_t debris_size(std::string_view text);

}  // namespace nupi::parser
