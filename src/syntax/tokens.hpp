// The tokens of .pi text, for code that looks at text without parsing it.
#pragma once

#include <optional>

#include "syntax/diagnostic.hpp"

namespace nupi::parser {

// The fault, if a file is not UTF-8 text.
std::optional<Diagnostic> check_encoding(FileId file, std::string_view source);

// Each of these gives the size of what the text starts with, or 0.
std::uint32_t gap_size(std::string_view text);
std::uint32_t word_size(std::string_view text);
std::uint32_t number_size(std::string_view text);
std::uint32_t quoted_size(std::string_view text);
std::uint32_t reserved_size(std::string_view text);

}  // namespace nupi::parser
