// Users' names and texts as LaTeX, where they stay text whatever they hold.
#pragma once

#include <string>
#include <string_view>

namespace nupi::latex {

// For text mode.
std::string escaped(std::string_view text);
// For math mode.
std::string name(std::string_view name, bool barred);
std::string literal(std::string_view plain);

// A whole document that needs only amsmath and iftex.
std::string document(std::string_view body);

}  // namespace nupi::latex
