#include "syntax/source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace nupi {

FileId Sources::add(std::string path, std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  std::vector<std::uint32_t> line_starts{0};
  for (std::uint32_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) line_starts.push_back(i + 1);
  }
  files_.push_back({std::move(path), std::move(text), std::move(line_starts)});
  return static_cast<FileId>(files_.size() - 1);
}

Position Sources::position(Span span) const {
  const File& file = files_[span.file];
  const auto start = std::ranges::upper_bound(file.line_starts, span.begin) - 1;
  const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; };
  const auto before = std::ranges::count_if(text(Span{span.file, *start, span.begin}), starts_character);
  return {static_cast<std::uint32_t>(start - file.line_starts.begin() + 1),
          static_cast<std::uint32_t>(before + 1)};
}

std::string_view Sources::line(FileId file, std::uint32_t number) const {
  const std::string_view rest = text(file).substr(files_[file].line_starts[number - 1]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string Sources::place(Span span) const {
  const Position at = position(span);
  return fmt::format("{}:{}:{}", path(span.file), at.line, at.column);
}

}  // namespace nupi
