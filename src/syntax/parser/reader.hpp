// The grammar's entry points, so that only one file is compiled with it.
#pragma once

#include "syntax/parser/builder.hpp"

namespace nupi::parser {

// These throw Unexpected or Rejected. An offset is that of a token, or of the end of the source.
std::uint32_t read_declaration(Builder& builder, std::uint32_t offset);
ExprId read_expression(Builder& builder);
ExprId read_formula(Builder& builder);

// Each of these gives the size of what the text starts with, or 0.
std::uint32_t gap_size(std::string_view text);
std::uint32_t word_size(std::string_view text);
std::uint32_t number_size(std::string_view text);
std::uint32_t quoted_size(std::string_view text);
std::uint32_t reserved_size(std::string_view text);
std::uint32_t declaration_start_size(std::string_view text);
// All that comes before the next declaration.
std::uint32_t debris_size(std::string_view text);

}  // namespace nupi::parser
