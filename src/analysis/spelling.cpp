#include "analysis/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <numeric>

#include "syntax/unicode.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMaxWork = 20'000'000;
constexpr std::size_t kWorkPerComparison = 50;

char32_t to_lower(char32_t character) {
  if (character < 0x80) return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return unicode == nullptr ? character : towlower_l(character, unicode);
}

std::u32string folded(std::string_view text) {
  std::u32string result;
  while (!text.empty()) {
    const Character next = first_character(text);
    result.push_back(to_lower(next.code));
    text.remove_prefix(next.size);
  }
  return result;
}

}  // namespace

bool starts_with_capital(std::string_view name) {
  const char32_t first = first_character(name).code;
  return to_lower(first) != first;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::u32string x = folded(a);
  const std::u32string y = folded(b);
  std::vector<std::size_t> row(y.size() + 1);
  std::vector<std::size_t> above(row);
  std::vector<std::size_t> two_above(row);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= x.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= y.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (x[i - 1] == y[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

bool is_near_miss(std::string_view a, std::string_view b) {
  constexpr std::size_t kLeastLength = 4;
  constexpr std::size_t kMostLength = 100;
  const auto stem = [](std::string_view name) {
    std::u32string letters = folded(name);
    std::erase_if(letters, [](char32_t c) { return (c >= '0' && c <= '9') || c == '\''; });
    return letters;
  };
  if (a == b || std::max(a.size(), b.size()) > kMostLength) return false;
  const std::size_t distance = edit_distance(a, b);
  if (distance != 1) return distance == 0;
  return stem(a) != stem(b) && std::max(stem(a).size(), stem(b).size()) >= kLeastLength;
}

bool Speller::may_compare(std::string_view a, std::string_view b) {
  work_ += kWorkPerComparison + (a.size() * b.size());
  return work_ <= kMaxWork;
}

std::optional<std::string_view> Speller::misspelt(std::string_view word,
                                                  const std::function<bool(std::string_view)>& accept) {
  for (const std::string_view name : names_) {
    if (!may_compare(word, name)) break;
    if (is_near_miss(word, name) && (!accept || accept(name))) return name;
  }
  return std::nullopt;
}

std::optional<std::string_view> Speller::nearest(std::string_view word) {
  std::optional<std::string_view> best;
  std::size_t bound = ((folded(word).size() + 1) / 3) + 1;
  for (const std::string_view name : names_) {
    if (!may_compare(word, name)) break;
    if (name == word) continue;
    if (const std::size_t distance = edit_distance(word, name); distance < bound) {
      bound = distance;
      best = name;
    }
  }
  return best;
}

std::string Speller::hint(std::string_view word) {
  const auto name = nearest(word);
  return name ? fmt::format("; did you mean '{}'?", *name) : "";
}

}  // namespace nupi
