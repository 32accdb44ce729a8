#include "syntax/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/unicode.hpp"

namespace nupi {
namespace {

// A long line is cut to this many characters before the caret, and as many from it on.
constexpr std::size_t kReach = 80;
constexpr std::string_view kTab = "    ";
constexpr std::string_view kCut = "...";

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kCyan = "1;36";

// Text that is safe on a terminal, and the cells that it fills there.
struct Shown {
  std::string text;
  std::size_t cells = 0;
};

Shown show(std::string_view text) {
  Shown shown;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.code == '\t') {
      shown.text += kTab;
      shown.cells += kTab.size();
    } else if (is_printable(next.code)) {
      shown.text += text.substr(0, next.size);
      shown.cells += width(next.code);
    } else {
      shown.text += "\uFFFD";
      shown.cells += 1;
    }
    text.remove_prefix(next.size);
  }
  return shown;
}

// A message may run over several lines.
std::string show_lines(std::string_view text) {
  std::string shown;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    shown += show(text.substr(0, end)).text + '\n';
    text.remove_prefix(end + 1);
  }
  return shown + show(text).text;
}

std::string_view first_characters(std::string_view text) {
  std::size_t size = 0;
  for (std::size_t n = 0; n < kReach && size < text.size(); ++n)
    size += first_character(text.substr(size)).size;
  return text.substr(0, size);
}

std::string_view last_characters(std::string_view text) {
  constexpr std::size_t kLongestCharacter = 4;
  const std::size_t least = text.size() - std::min(text.size(), kReach * kLongestCharacter);
  std::size_t start = text.size();
  for (std::size_t n = 0; n < kReach && start > least;) n += continues_character(text[--start]) ? 0 : 1;
  return text.substr(start);
}

std::string paint(std::string_view text, std::string_view style, bool colour) {
  return colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
}

// The line where a span starts, and a caret under the span.
std::string excerpt(const Sources& sources, Span span, std::string_view style, bool colour) {
  const std::uint32_t number = sources.position(span).line;
  const std::string_view line = sources.line(span.file, number);
  const auto line_begin = static_cast<std::size_t>(line.data() - sources.text(span.file).data());
  const std::size_t caret = std::min(span.begin - line_begin, line.size());
  const std::string_view before = last_characters(line.substr(0, caret));
  const std::string_view after = first_characters(line.substr(caret));

  const Shown lead = show(fmt::format("{}{}", before.size() < caret ? kCut : "", before));
  const std::string_view trail = caret + after.size() < line.size() ? kCut : "";
  std::string marks(std::max<std::size_t>(show(after.substr(0, span.end - span.begin)).cells, 1), '~');
  marks.front() = '^';
  const std::string gutter = fmt::format("{:>5}", number);
  return fmt::format("{} | {}{}{}\n{:{}} | {}{}\n", gutter, lead.text, show(after).text, trail, "",
                     gutter.size(), std::string(lead.cells, ' '), paint(marks, style, colour));
}

std::string entry(const Sources& sources, Span span, std::string_view label, std::string_view message,
                  std::string_view style, bool colour) {
  std::string line = fmt::format("{} {}\n", paint(label, style, colour), show_lines(message));
  if (span.file == kNoFile) return line;
  return fmt::format("{} {}{}", paint(show(sources.place(span)).text + ':', kBold, colour), line,
                     excerpt(sources, span, style, colour));
}

}  // namespace

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity) != diagnostics.end();
}

std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour) {
  const bool error = diagnostic.severity == Severity::Error;
  const std::string message = diagnostic.code.empty()
                                  ? diagnostic.message
                                  : fmt::format("{} [{}]", diagnostic.message, diagnostic.code);
  std::string text =
      entry(sources, diagnostic.span, error ? "error:" : "warning:", message, error ? kRed : kYellow, colour);
  for (const Note& note : diagnostic.notes) {
    if (note.span.file == kNoFile) text += "  ";
    text += entry(sources, note.span, "note:", note.message, kCyan, colour);
  }
  return text;
}

}  // namespace nupi
