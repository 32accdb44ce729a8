#include "syntax/printer/latex.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "syntax/unicode.hpp"

namespace nupi::latex {
namespace {

// What pdfLaTeX sets for a character that its fonts may lack: a Greek letter, or else its code.
std::string stand_in(char32_t code) {
  static constexpr auto kGreek = std::to_array<std::string_view>(
      {"\\alpha", "\\beta", "\\gamma", "\\delta",    "\\epsilon", "\\zeta", "\\eta",
       "\\theta", "\\iota", "\\kappa", "\\lambda",   "\\mu",      "\\nu",   "\\xi",
       "o",       "\\pi",   "\\rho",   "\\varsigma", "\\sigma",   "\\tau",  "\\upsilon",
       "\\phi",   "\\chi",  "\\psi",   "\\omega"});
  if (code >= U'α' && code <= U'ω') return fmt::format(R"(\ensuremath{{{}}})", kGreek.at(code - U'α'));
  return fmt::format("[U+{:04X}]", static_cast<std::uint32_t>(code));
}

// The Latin-1 letters that LaTeX's default encoding can make.
bool is_accented_letter(char32_t code) {
  return code >= U'À' && code <= U'ÿ' && std::u32string_view(U"ÐÞðþ").find(code) == std::u32string_view::npos;
}

std::string stand_ins(std::string_view text) {
  std::set<char32_t> codes;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.code >= 0x80 && !is_accented_letter(next.code)) codes.insert(next.code);
    text.remove_prefix(next.size);
  }
  if (codes.empty()) return "";
  std::string lines = "\\usepackage{iftex}\n\\ifPDFTeX\n";
  for (const char32_t code : codes) {
    lines += fmt::format("\\DeclareUnicodeCharacter{{{:04X}}}{{{}}}\n", static_cast<std::uint32_t>(code),
                         stand_in(code));
  }
  return lines + "\\fi\n";
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.code == '_' || next.code == ' ') {
      result += {'\\', text.front()};
    } else if (next.code < 0x80 &&
               std::string_view(R"(\{}$&#^%~")").find(text.front()) != std::string_view::npos) {
      result += fmt::format(R"(\symbol{{{}}})", static_cast<int>(next.code));
    } else if (!is_printable(next.code)) {
      result += stand_in(next.code);
    } else {
      result += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return result;
}

std::string name(std::string_view name, bool barred) {
  const std::size_t letters = name.find_last_not_of('\'') + 1;
  std::string result = escaped(name.substr(0, letters));
  if (result.size() > 1) result = fmt::format(R"(\textit{{{}}})", result);
  if (barred) result = fmt::format(R"(\overline{{{}}})", result);
  return result.append(name.substr(letters));
}

std::string literal(std::string_view plain) {
  if (plain.find_first_not_of("0123456789.") == std::string_view::npos) return std::string(plain);
  return fmt::format(R"(\texttt{{{}}})", escaped(plain));
}

std::string document(std::string_view body) {
  return fmt::format(R"(\documentclass{{article}}
\usepackage{{amsmath}}
{}\newcommand{{\keyword}}[1]{{\mathinner{{\textbf{{#1}}}}}}
\allowdisplaybreaks
\begin{{document}}
{}\end{{document}}
)",
                     stand_ins(body), body);
}

}  // namespace nupi::latex
