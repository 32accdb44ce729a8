// Files and places as the Language Server Protocol names them: by URI, and from 0 in UTF-16 code units.
#pragma once

#include "support/json.hpp"
#include "syntax/source.hpp"

namespace nupi::editor {

// A URI that names no file, such as that of a new buffer, stands for itself.
std::string path_of(std::string_view uri);
std::string uri_of(std::string_view path);

// A place past the end of its line, or of the file, is that end.
std::uint32_t offset_of(const Sources& sources, FileId file, std::uint64_t line, std::uint64_t character);
Json range_of(const Sources& sources, Span span);

}  // namespace nupi::editor
