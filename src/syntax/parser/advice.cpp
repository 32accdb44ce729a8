#include "syntax/parser/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "syntax/parser/reader.hpp"
#include "syntax/unicode.hpp"

namespace nupi::parser {
namespace {

struct Advice {
  std::string_view tokens;  // With a space after each.
  std::string_view text;
};

// Those that Unicode's compatibility forms do not already map to ASCII.
constexpr auto kLookalikes = std::to_array<Advice>({
    {"“ ” „ 「 」 « » ", "\""},
    {"‘ ’ ′ ´ ", "'"},
    {"− – — ‐ ‑ ", "-"},
    {"〈 \u2329 《 ‹ ", "<"},
    {"〉 \u232A 》 › ", ">"},
    {"【 ", "["},
    {"】 ", "]"},
    {"。 · ", "."},
    {"、 ", ","},
    {"∣ ∥ ‖ │ ¦ ", "|"},
    {"× ∗ ⋅ ", "*"},
    {"÷ ∕ ", "/"},
    {"… ", ".."},
    {"∼ ", "~"},
    {"≤ ", "<="},
    {"≥ ", ">="},
    {"≝ ≜ ≔ ≡ ", "="},
    {"→ ", "->"},
    {"⇒ ", "=>"},
    {"∧ ", "and"},
    {"∨ ", "or"},
    {"¬ ", "not"},
    {"∈ ", "in"},
    {"∀ ", "forall"},
    {"∃ ", "exists"},
    {"∑ ", "sum"},
    {"∏ ", "par"},
    {"∅ ", "0"},
});

constexpr auto kForeignTokens = std::to_array<Advice>({
    {"== ", "equality is written '='"},
    {"&& & ", "write 'and' between conditions, or '|' between processes"},
    {"|| ", "write '|' between processes, or 'or' between conditions"},
    {"# -- ", "a comment starts with '//', or stands between '/*' and '*/'"},
    {"{ } ", "processes and values are grouped with round brackets"},
    {"$ ", "a private name is made with '(new x) P'"},
    {"^ ", "write '(new x) P' for a private name, or 'pow(a, b)' for a power"},
    {"mod ", "the remainder is written '%'"},
    {"elif elsif elseif ", "write 'else if'"},
    {"-> ", "'->' joins formulas, as in a property; a prefix is followed by '.'"},
    {"=> ", "'=>' stands only in 'fairness f => g'; implication is written '->'"},
    {".. ", "a range stands after 'in', or in square brackets as the list '[a..b]'"},
    {"agent proc process define ", "a definition starts with 'def'; 'nupi import' reads other tools' models"},
    {"const var ", "a constant is declared with 'param'"},
    {"function func fn ", "a function is declared with 'fun'"},
    {"include ", "another file is read with 'import \"file.pi\"'"},
});

// These mean something else at the start of a process.
constexpr auto kForeignValues = std::to_array<Advice>({
    {"! ~ ", "negation is written 'not'"},
    {"' ", "text stands between double quotes"},
    {". ", "a number starts with a digit, as in '0.5'"},
});

bool among(std::string_view tokens, std::string_view token) {
  return fmt::format(" {}", tokens).find(fmt::format(" {} ", token)) != std::string::npos;
}

template <std::size_t N>
std::string look_up(const std::array<Advice, N>& table, std::string_view token) {
  const auto found =
      std::ranges::find_if(table, [&](const Advice& each) { return among(each.tokens, token); });
  return found == table.end() ? std::string() : std::string(found->text);
}

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view last_word(std::string_view text) {
  return text.substr(text.find_last_of(" \t\r\n.,;:|+=!()[]<>") + 1);
}

std::string reserved_word(const Scene& scene) {
  const bool wants_name = mentions(scene.expected, "name") || scene.expected == "a value" ||
                          scene.expected == "a process" || scene.expected == "a channel";
  std::string_view word;
  if (wants_name && scene.found != "def" && reserved_size(scene.found) > 0) {
    word = scene.found;
  } else if (among("< ( [ ⟨ ! ? > , ) ", scene.found)) {
    word = last_word(scene.before);
  }
  if (word.empty() || reserved_size(word) == 0) return {};
  if (reserved_size(word) < word.size()) return wants_name ? "a name cannot start with 'ν' or 'τ'" : "";
  return fmt::format("'{}' is a reserved word, so it cannot be used as a name", word);
}

std::string bare_comparison(const Scene& scene) {
  const bool inside = scene.in_output && among("= != ≠ < <= ", scene.found);
  const bool starts_operand =
      scene.found == "=" || word_size(scene.found) > 0 || number_size(scene.found) > 0;
  const bool after = scene.before.ends_with('>') && scene.same_line && starts_operand &&
                     scene.rest.find('>') < scene.rest.find('<');
  return inside || after ? "inside an output, a comparison needs brackets, as in 'x<(a > b)>'" : "";
}

std::string missing_def(const Scene& scene) {
  const bool starts_line = !scene.same_line || scene.before.empty();
  if (!starts_line || !mentions(scene.expected, "declaration") || word_size(scene.found) == 0) return {};
  std::string_view after = scene.rest.substr(scene.found.size());
  after.remove_prefix(gap_size(after));
  if (after.starts_with('(')) after.remove_prefix(after.find(')') + 1);
  after.remove_prefix(gap_size(after));
  if (!after.starts_with('=') && !after.starts_with(":=")) return {};
  return fmt::format("a definition starts with 'def', as in 'def {} = ...', and a constant with 'param'",
                     scene.found);
}

std::string misplaced_sign(const Scene& scene) {
  const bool wants_process = scene.expected == "a process";
  if (wants_process && scene.found == "." && !scene.before.ends_with('.')) {
    return "only a prefix is followed by '.': write '(new x) P' and '[a = b]P'";
  }
  const bool ends_declaration = scene.found == ";"
                                    ? mentions(scene.expected, "declaration")
                                    : wants_process && scene.before.ends_with(';') && !scene.same_line;
  if (ends_declaration) return "a declaration needs no ';' at its end";
  if (scene.expected != "a value") return {};
  if (scene.before.ends_with('<') && scene.found == ">") return "inequality is written '!='";
  if (scene.before.ends_with('*') && scene.found == "*") return "a power is written 'pow(a, b)'";
  return look_up(kForeignValues, scene.found);
}

std::string foreign_token(const Scene& scene) { return look_up(kForeignTokens, scene.found); }

}  // namespace

std::string advise(const Scene& scene) {
  for (const auto adviser : {bare_comparison, reserved_word, missing_def, misplaced_sign, foreign_token}) {
    if (std::string advice = adviser(scene); !advice.empty()) return advice;
  }
  return {};
}

std::string plain_spelling(std::string_view character) {
  std::string plain = look_up(kLookalikes, character);
  if (plain.empty()) plain = plain_form(character);
  return std::ranges::any_of(plain, continues_character) ? std::string() : plain;
}

}  // namespace nupi::parser
