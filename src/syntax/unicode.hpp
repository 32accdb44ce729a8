// What the language needs to know about characters.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace nupi {

inline constexpr char32_t kInvalidCharacter = 0xFFFFFFFF;

struct Character {
  char32_t code = kInvalidCharacter;
  std::size_t size = 1;  // In bytes. A byte that is not UTF-8 is one invalid character.
};

// The text must not be empty.
Character first_character(std::string_view text);
constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

bool is_letter(char32_t code);
bool continues_identifier(char32_t code);
bool is_space(char32_t code);
// False for what a terminal would act on or hide: controls, direction marks and invalid bytes.
bool is_printable(char32_t code);
// In a terminal's cells.
std::size_t width(char32_t code);
std::size_t width(std::string_view text);

// Normal form C, in which an accented letter has one spelling.
std::string composed(std::string_view text);
// Normal form KC, which also turns full-width and other variant characters into the plain ones.
std::string plain_form(std::string_view text);

}  // namespace nupi
