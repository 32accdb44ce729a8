#include "editor/locations.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>

#include "syntax/unicode.hpp"

namespace nupi::editor {
namespace {

constexpr std::string_view kScheme = "file://";

// Moves past one character, and returns its size in UTF-16.
std::size_t skip_character(std::string_view& text) {
  const Character next = first_character(text);
  text.remove_prefix(next.size);
  return next.size == 4 ? 2 : 1;
}

Json position_of(const Sources& sources, FileId file, std::uint32_t offset) {
  const std::uint32_t line = sources.position({file, offset, offset}).line;
  std::size_t units = 0;
  const auto start =
      static_cast<std::uint32_t>(sources.line(file, line).begin() - sources.text(file).begin());
  for (std::string_view before = sources.text(Span{file, start, offset}); !before.empty();) {
    units += skip_character(before);
  }
  return Json().set("line", line - 1).set("character", units);
}

}  // namespace

std::string path_of(std::string_view uri) {
  if (!uri.starts_with(kScheme)) return std::string(uri);
  std::string path;
  for (std::size_t i = uri.find('/', kScheme.size()); i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    unsigned char byte = 0;
    const bool escaped =
        uri[i] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.begin() + 2;
    path += escaped ? static_cast<char>(byte) : uri[i];
    if (escaped) i += 2;
  }
  return path;
}

std::string uri_of(std::string_view path) {
  std::string uri(kScheme);
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos;
    uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

std::uint32_t offset_of(const Sources& sources, FileId file, std::uint64_t line, std::uint64_t character) {
  const auto end = static_cast<std::uint32_t>(sources.text(file).size());
  if (line >= sources.position({file, end, end}).line) return end;
  std::string_view rest = sources.line(file, static_cast<std::uint32_t>(line + 1));
  for (std::uint64_t units = 0; units < character && !rest.empty();) units += skip_character(rest);
  return static_cast<std::uint32_t>(rest.data() - sources.text(file).data());
}

Json range_of(const Sources& sources, Span span) {
  return Json()
      .set("start", position_of(sources, span.file, span.begin))
      .set("end", position_of(sources, span.file, span.end));
}

}  // namespace nupi::editor
