// Errors and warnings, with their place in the source.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "syntax/source.hpp"

namespace nupi {

enum class Severity : std::uint8_t { Error, Warning };

// A further line of explanation. Its span may be empty.
struct Note {
  std::string message;
  Span span;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string code;  // Stable, such as "undefined-call".
  std::string message;
  Span span;               // Has no file when the fault is in no file, as with an unknown -D.
  std::string definition;  // The declaration that holds the span, if any.
  std::vector<Note> notes;
};

using Diagnostics = std::vector<Diagnostic>;

bool has_errors(const Diagnostics& diagnostics);

// "file:line:column: error: message [code]", the source line with a caret, and the notes. Ends in a newline.
std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour = false);

}  // namespace nupi
