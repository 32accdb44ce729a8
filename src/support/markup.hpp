#pragma once

#include <string>
#include <string_view>

namespace nupi {

// Text as it may stand in HTML, SVG or other XML, in an attribute too. XML cannot hold most control
// characters.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c >= '\0' && c < ' ' && c != '\t' && c != '\n' && c != '\r') {
      safe += "\uFFFD";
      continue;
    }
    switch (c) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += c;
    }
  }
  return safe;
}

}  // namespace nupi
