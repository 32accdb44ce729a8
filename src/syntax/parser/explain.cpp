#include "syntax/parser/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "syntax/parser/advice.hpp"
#include "syntax/parser/reader.hpp"
#include "syntax/unicode.hpp"

namespace nupi::parser {
namespace {

constexpr auto kPairs =
    std::to_array<std::string_view>({"==", "&&", "||", "!=", "<=", "->", "=>", "..", ":=", "++", "--", "/*"});

std::string_view first_token(std::string_view text) {
  if (text.empty()) return text;
  if (std::ranges::find(kPairs, text.substr(0, 2)) != kPairs.end()) return text.substr(0, 2);
  const std::size_t size = std::max({word_size(text), number_size(text), quoted_size(text)});
  return text.substr(0, size > 0 ? size : first_character(text).size);
}

std::string describe(std::string_view token) {
  constexpr std::size_t kLongest = 60;
  if (token.size() <= kLongest) return fmt::format("'{}'", token);
  return token.starts_with('"') ? "a text" : number_size(token) > 0 ? "a number" : "a name";
}

// A token that is wrong wherever it stands.
std::optional<Diagnostic> bad_token(std::string_view token, Span span) {
  if (token == "/*") return fault("unclosed-comment", span, "this comment is never closed with '*/'");
  if (token == "\"") {
    return fault("unclosed-text", span, "this text is not closed with '\"' on its line",
                 "inside a text, a line break is written '\\n'");
  }
  if (token.empty() || word_size(token) > 0 || token == "⟨" || token == "⟩" || token == "≠")
    return std::nullopt;
  const char32_t code = first_character(token).code;
  if (code >= ' ' && code <= '~') return std::nullopt;
  const std::string number = fmt::format("U+{:04X}", static_cast<std::uint32_t>(code));
  std::string message;
  if (is_space(code)) {
    message = fmt::format("this is a {} space ({}); write an ordinary one",
                          code == 0xA0 || code == 0x202F ? "no-break" : "special", number);
  } else if (!is_printable(code)) {
    message = fmt::format("there is an invisible character here ({}); delete it", number);
  } else if (const std::string plain = plain_spelling(token); !plain.empty()) {
    message = fmt::format("'{}' ({}) is a full-width or typographic character; write the ASCII '{}'", token,
                          number, plain);
  } else {
    message = fmt::format("'{}' ({}) is not a letter or a sign of the language", token, number);
  }
  return fault("bad-character", span, std::move(message));
}

Scene scene_of(const Builder& builder, const Unexpected& stop) {
  const std::uint32_t read = std::min(builder.token_end, stop.offset);
  const std::string_view rest = builder.source.substr(stop.offset);
  const std::string_view gap = builder.source.substr(read, stop.offset - read);
  return {.expected = stop.expected,
          .before = builder.source.substr(0, read),
          .found = first_token(rest),
          .rest = rest.substr(0, rest.find_first_of("\r\n")),
          .same_line = !rest.empty() && gap.find_first_of("\r\n") == std::string_view::npos,
          .in_output = !builder.contexts.back().may_compare};
}

}  // namespace

Diagnostic explain(const Builder& builder, const Unexpected& stop) {
  // An action may stop right after a token, where the grammar would stop before the next one.
  const std::uint32_t offset = stop.offset + gap_size(builder.source.substr(stop.offset));
  const Scene scene = scene_of(builder, {offset, stop.expected});
  Span span{builder.file, offset, offset + static_cast<std::uint32_t>(scene.found.size())};
  if (auto bad = bad_token(scene.found, span)) return *std::move(bad);

  // When a declaration breaks off, the place to mend is its end.
  const bool cut_short = scene.found.empty() || declaration_start_size(builder.source.substr(offset)) > 0;
  std::string found = describe(scene.found);
  if (cut_short) {
    found = scene.found.empty() ? "the end of the text" : "the next declaration";
    span.begin = span.end = static_cast<std::uint32_t>(scene.before.size());
  }
  Diagnostic diagnostic =
      fault("syntax", span, fmt::format("expected {}, found {}", stop.expected, found), advise(scene));

  const Span bracket = builder.contexts.back().bracket;
  const bool wants_closer =
      stop.expected.ends_with("')'") || stop.expected.ends_with("']'") || stop.expected.ends_with("'>'");
  if (bracket.file == kNoFile) {
    if (scene.found == ")" || scene.found == "]") diagnostic.notes.push_back({"no bracket is open here"});
  } else if (cut_short || (wants_closer && diagnostic.notes.empty())) {
    diagnostic.notes.push_back({fmt::format("this '{}' is still open", builder.text(bracket)), bracket});
  }
  return diagnostic;
}

}  // namespace nupi::parser
