#include "fuzz/mutate.hpp"

#include <cctype>
#include <random>
#include <vector>

namespace nupi::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

bool is_word_byte(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
}

// Cuts between each two bytes that are not `joined`.
Pieces pieces_of(std::string_view text, bool (*joined)(char, char)) {
  Pieces pieces;
  for (std::size_t start = 0, end = 1; end <= text.size(); ++end) {
    if (end < text.size() && joined(text[end - 1], text[end])) continue;
    pieces.push_back(text.substr(start, end - start));
    start = end;
  }
  return pieces;
}

Pieces lines_of(std::string_view text) {
  return pieces_of(text, [](char a, char /*b*/) { return a != '\n'; });
}

Pieces tokens_of(std::string_view text) {
  return pieces_of(text, [](char a, char b) { return is_word_byte(a) && is_word_byte(b); });
}

}  // namespace

std::string mutated(const std::string& text, unsigned seed) {
  std::minstd_rand random(seed);
  const auto level = random() % 3;
  Pieces pieces = level == 0 ? lines_of(text) : tokens_of(text);
  if (level == 1) std::erase_if(pieces, [](std::string_view token) { return !is_word_byte(token[0]); });
  if (pieces.empty()) return text;
  const auto stretch = [&](std::size_t most) {
    const std::size_t first = random() % pieces.size();
    const std::size_t last = std::min(first + (random() % most), pieces.size() - 1);
    return std::string_view(pieces[first].begin(), pieces[last].end());
  };
  const std::size_t most = level == 1 ? 1 : 1 + (random() % 8);
  const std::string_view place = stretch(most);
  const std::string_view other = stretch(most);
  const auto change = level == 1 ? 0 : random() % 3;  // Replace, copy or drop.
  return std::string(text).replace(static_cast<std::size_t>(place.data() - text.data()),
                                   change == 1 ? 0 : place.size(), change == 2 ? "" : other);
}

}  // namespace nupi::fuzz
