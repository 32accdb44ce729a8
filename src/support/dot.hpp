#pragma once

#include <string>
#include <string_view>

namespace nupi {

// A DOT string that shows exactly this text. Graphviz reads backslashes and HTML entities in labels.
inline std::string dot_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    switch (c) {
      case '"': quoted += "\\\""; break;
      case '\\': quoted += "\\\\"; break;
      case '&': quoted += "&amp;"; break;
      case '\n': quoted += "\\n"; break;
      default: quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace nupi
