#include "dialects/legal_name.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "syntax/tokens.hpp"
#include "syntax/unicode.hpp"

namespace nupi {
namespace {

struct Escape {
  char32_t code;
  std::string_view word;
};

constexpr auto kEscapes = std::to_array<Escape>({
    {'-', "dash"},
    {'/', "slash"},
    {'\'', "prime"},
    {'?', "query"},
    {'!', "bang"},
    {'#', "sharp"},
    {'^', "caret"},
    {'$', "dollar"},
    {'_', "underscore"},
});

bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
bool is_alphanumeric(char32_t code) {
  return is_digit(code) || ((code | 0x20U) >= 'a' && (code | 0x20U) <= 'z');
}

std::string escaped(char32_t code) {
  const auto* known = std::ranges::find(kEscapes, code, &Escape::code);
  if (known != kEscapes.end()) return fmt::format("_{}_", known->word);
  return fmt::format("_u{:06}_", static_cast<std::uint32_t>(code));
}

// Whether an underscore before this text could be taken for the start of an escape.
bool continues_escape(std::string_view rest) {
  const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_alphanumeric));
  if (word.size() == rest.size()) return false;
  const bool numbered = word.size() > 6 && word[0] == 'u' && std::ranges::all_of(word.substr(1), is_digit);
  return numbered || std::ranges::count(kEscapes, word, &Escape::word) > 0;
}

bool may_stay(char32_t code, bool first, std::string_view rest) {
  if (code == '_') return !continues_escape(rest);
  if (code < 0x80) return is_alphanumeric(code);
  return first ? is_letter(code) && code != U'ν' && code != U'τ' : continues_identifier(code);
}

}  // namespace

std::string legal_name(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of('\'') + 1);
  std::string result;
  for (std::string_view rest = stem; !rest.empty();) {
    const Character next = first_character(rest);
    const bool stays = may_stay(next.code, result.empty(), rest.substr(next.size));
    result += stays ? std::string(rest.substr(0, next.size)) : escaped(next.code);
    rest.remove_prefix(next.size);
  }
  // A name that already looks renamed moves on by one, which keeps the spellings apart.
  const std::size_t start = result.find_first_not_of('_');
  if (start == std::string::npos || is_digit(result[start])) result.insert(result.begin(), '_');
  if (result == "print" || parser::reserved_size(result) > 0) result += '\'';
  return result.append(name.substr(stem.size()));
}

}  // namespace nupi
