#include <fmt/core.h>

#include "syntax/parser/builder.hpp"
#include "syntax/tokens.hpp"
#include "syntax/unicode.hpp"

namespace nupi::parser {
namespace {

Diagnostic not_text(FileId file, std::uint32_t offset, std::string message) {
  return fault("encoding", {file, offset, offset + 1}, std::move(message),
               "save the file as plain text in UTF-8");
}

bool looks_like_utf16(std::string_view source) {
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF")) return true;
  // With no byte-order mark, every other byte of ASCII text is zero.
  return source.size() >= 4 && (source[0] == 0) != (source[1] == 0) && (source[0] == 0) == (source[2] == 0) &&
         (source[1] == 0) == (source[3] == 0);
}

}  // namespace

std::optional<Diagnostic> check_encoding(FileId file, std::string_view source) {
  if (looks_like_utf16(source)) return not_text(file, 0, "this file is in UTF-16, not UTF-8");
  for (std::uint32_t offset = 0; offset < source.size();) {
    const auto byte = static_cast<unsigned char>(source[offset]);
    if (byte == 0) return not_text(file, offset, "this file holds a NUL byte, so it is not text");
    const Character next = byte < 0x80 ? Character{byte} : first_character(source.substr(offset));
    if (next.code == kInvalidCharacter) {
      return not_text(
          file, offset,
          fmt::format("the byte 0x{:02X} is not valid UTF-8; the file may be in Latin-1, GBK or another "
                      "older encoding",
                      byte));
    }
    offset += static_cast<std::uint32_t>(next.size);
  }
  return std::nullopt;
}

}  // namespace nupi::parser
