#include "dialects/interaction/page.hpp"

#include <algorithm>
#include <array>

#include "syntax/tokens.hpp"
#include "syntax/unicode.hpp"

namespace nupi::uml {
namespace {

std::size_t line_break_size(std::string_view text) {
  constexpr auto kBreaks = std::to_array<std::string_view>({"\\n", "<br>", "<br/>", "<br />"});
  if (text[0] != '\\' && text[0] != '<') return 0;
  for (const std::string_view mark : kBreaks) {
    if (lower_case(text.substr(0, mark.size())) == mark) return mark.size();
  }
  return 0;
}

}  // namespace

void refuse(Span span, std::string code, std::string message, std::string advice) {
  Diagnostic diagnostic{Severity::Error, std::move(code), std::move(message), span};
  if (!advice.empty()) diagnostic.notes.push_back({std::move(advice)});
  throw Refusal{std::move(diagnostic)};
}

Page::Page(const Sources& sources, FileId file, bool joins_lines) : file_(file), text_(sources.text(file)) {
  if (auto fault = parser::check_encoding(file, text_)) throw Refusal{std::move(*fault)};
  for (std::size_t at = 0; at < text_.size();) {
    const std::string_view rest = text().substr(at);
    auto [code, size] = first_character(rest);
    // Text that was copied from a web page has no-break spaces.
    bool is_blank = code >= 0x80 && is_space(code);
    if (joins_lines && (rest.starts_with("\\\n") || rest.starts_with("\\\r")) &&
        (at == 0 || text_[at - 1] != '\\')) {
      is_blank = true;
      size = rest.starts_with("\\\r\n") ? 3 : 2;
    }
    if (is_blank) text_.replace(at, size, size, ' ');
    at += size;
  }
}

std::optional<std::string_view> Page::next_line() {
  while (position_ < text_.size()) {
    const std::size_t end = std::min(text_.find_first_of("\r\n", position_), text_.size());
    const std::string_view line = trimmed(text().substr(position_, end - position_));
    position_ = end + 1;
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

Span Page::span_of(std::string_view part) const {
  const auto begin = static_cast<std::uint32_t>(part.data() - text_.data());
  return {file_, begin, begin + static_cast<std::uint32_t>(part.size())};
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\f"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\f") + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::vector<std::string_view> label_lines(std::string_view label) {
  std::vector<std::string_view> lines;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= label.size();) {
    const std::size_t size = at == label.size() ? 1 : line_break_size(label.substr(at));
    if (size > 0) {
      const std::string_view line = trimmed(label.substr(start, at - start));
      if (!line.empty()) lines.push_back(line);
      start = at + size;
    }
    at += std::max<std::size_t>(size, 1);
  }
  return lines;
}

std::string label_text(std::string_view label) {
  constexpr char32_t kJoiner = 0x200D;  // Part of some letters and emoji.
  std::string text;
  for (std::string_view line : label_lines(label)) {
    if (!text.empty()) text += ' ';
    while (!line.empty()) {
      const auto [code, size] = first_character(line);
      if (code > ' ' && (is_printable(code) || code == kJoiner)) {
        text += line.substr(0, size);
      } else if (!text.ends_with(' ')) {
        text += ' ';
      }
      line.remove_prefix(size);
    }
  }
  return composed(text);
}

std::string words_of(std::string_view text) {
  std::string name;
  bool apart = false;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    const bool is_part = code == '_' || continues_identifier(code);
    if (is_part) {
      const bool can_start = (code == '_' || is_letter(code)) && code != U'ν' && code != U'τ';
      if (name.empty() ? !can_start : apart) name += '_';
      name += text.substr(0, size);
    }
    apart = !is_part;
    text.remove_prefix(size);
  }
  return composed(name);
}

}  // namespace nupi::uml
