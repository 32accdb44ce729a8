// The text of a diagram, line by line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/diagnostic.hpp"

namespace nupi::uml {

// Ends the reading.
struct Refusal {
  Diagnostic diagnostic;
};

[[noreturn]] void refuse(Span span, std::string code, std::string message, std::string advice = "");

// A copy of a file in which every byte keeps its place, so a view of it has a span.
class Page {
 public:
  // With `joins_lines`, a line that ends in a backslash goes on in the next. Refuses what is not UTF-8.
  Page(const Sources& sources, FileId file, bool joins_lines);

  // The next line that is not blank, trimmed.
  std::optional<std::string_view> next_line();
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Span span_of(std::string_view part) const;

 private:
  FileId file_;
  std::string text_;
  std::size_t position_ = 0;
};

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// The parts between the marks that break a line in a label: \n and <br>.
std::vector<std::string_view> label_lines(std::string_view label);
// On one line, with single spaces and no control characters.
std::string label_text(std::string_view label);
// The words of a text, joined by `_` into the start of a .pi name. May be empty.
std::string words_of(std::string_view text);

}  // namespace nupi::uml
