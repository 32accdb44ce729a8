#include "stepper/shape.hpp"

#include <algorithm>

#include "syntax/unicode.hpp"

namespace nupi {
namespace {

// Calls visit(character, depth, quoted), where brackets have the depth of what is around them.
template <class Visit>
void scan(std::string_view text, const Visit& visit) {
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char c : text) {
    if (!quoted && (c == ')' || c == ']')) --depth;
    visit(c, depth, quoted || c == '"');
    if (!quoted && (c == '(' || c == '[')) ++depth;
    if (c == '"' && !escaped) quoted = !quoted;
    escaped = quoted && c == '\\' && !escaped;
  }
}

}  // namespace

TextShape::TextShape(std::string_view text) {
  scan(text, [&](char c, int depth, bool quoted) {
    if (!quoted && (c == ' ' || (depth == 0 && (c == ')' || c == ']')))) return;
    if (!quoted && ((depth == 0 && (c == '(' || c == '[')) || (depth == 1 && c == ','))) {
      parts_.emplace_back();
    } else {
      (parts_.empty() ? name_ : parts_.back()) += c;
    }
  });
}

bool TextShape::matches(std::string_view text) const {
  if (!text.starts_with(name_)) return false;
  const TextShape other(text);
  // `r` stands for r#1, r#2 and so on.
  if (other.name_.size() != name_.size() && other.name_[name_.size()] != '#') return false;
  if (parts_.size() > other.parts_.size() || (name_.empty() && parts_.size() != other.parts_.size()))
    return false;
  return std::equal(
      parts_.begin(), parts_.end(), other.parts_.begin(),
      [](const std::string& own, const std::string& part) { return own == "_" || own == part; });
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words(1);
  scan(text, [&](char c, int depth, bool quoted) {
    if (quoted || depth > 0 || (c != ' ' && c != '\t')) {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  });
  std::erase(words, "");
  return words;
}

std::string abridged(std::string_view call) {
  constexpr std::size_t kLongestArguments = 22;
  const std::size_t limit = call.find('(') + kLongestArguments;
  if (call.find('(') == std::string_view::npos || call.size() <= limit + 2) return std::string(call);
  std::size_t end = 0;
  std::size_t at = 0;
  scan(call, [&](char c, int depth, bool quoted) {
    if (c == ',' && depth == 1 && !quoted && (end == 0 || at < limit - 4)) end = at;
    ++at;
  });
  return end == 0 ? std::string(call) : std::string(call.substr(0, end)) + ", ...)";
}

std::string cut_short(std::string text, std::size_t longest) {
  if (text.size() <= longest) return text;
  while (longest > 0 && continues_character(text[longest])) --longest;
  return text.substr(0, longest) + "...";
}

}  // namespace nupi
