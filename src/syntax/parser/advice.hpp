// Recognises the usual slips, most of them habits from other languages.
#pragma once

#include <string>
#include <string_view>

namespace nupi::parser {

// The place where parsing stopped.
struct Scene {
  std::string_view expected;
  std::string_view before;  // The source up to the end of the last token that was read.
  std::string_view found;   // The next token.
  std::string_view rest;    // The line, from that token on.
  bool same_line = false;   // As the last token.
  bool in_output = false;
};

// What to write instead, or nothing.
std::string advise(const Scene& scene);

// What to write for a character beyond ASCII that looks like one of the language, or nothing.
std::string plain_spelling(std::string_view character);

}  // namespace nupi::parser
