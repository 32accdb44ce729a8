// The text of a model's files, and places in it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace nupi {

using FileId = std::uint32_t;
inline constexpr FileId kNoFile = UINT32_MAX;

// The bytes [begin, end) of one file.
struct Span {
  FileId file = kNoFile;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const Span&) const = default;
};

// A place as people count it: from 1, with the column in characters.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

class Sources {
 public:
  // Drops a UTF-8 byte-order mark. Lines may end in LF, CRLF or CR.
  FileId add(std::string path, std::string text);

  [[nodiscard]] std::size_t size() const { return files_.size(); }
  [[nodiscard]] const std::string& path(FileId file) const { return files_[file].path; }
  [[nodiscard]] std::string_view text(FileId file) const { return files_[file].text; }
  [[nodiscard]] std::string_view text(Span span) const {
    return text(span.file).substr(span.begin, span.end - span.begin);
  }
  [[nodiscard]] Position position(Span span) const;
  // One line, without its end.
  [[nodiscard]] std::string_view line(FileId file, std::uint32_t number) const;
  // "file:line:column"
  [[nodiscard]] std::string place(Span span) const;

 private:
  struct File {
    std::string path;
    std::string text;
    std::vector<std::uint32_t> line_starts;
  };
  std::deque<File> files_;
};

}  // namespace nupi
