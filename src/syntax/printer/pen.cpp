#include "syntax/printer/pen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "syntax/printer/latex.hpp"
#include "syntax/unicode.hpp"

namespace nupi {
namespace {

std::size_t width_of(std::string_view text) {
  std::size_t cells = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    cells += next.code < 0x80 ? 1 : width(next.code);
    text.remove_prefix(next.size);
  }
  return cells;
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

std::string_view latex_sign(std::string_view plain) {
  using Pair = std::pair<std::string_view, std::string_view>;
  static constexpr auto kSigns = std::to_array<Pair>({
      {"|", R"({}\mid )"},
      {"+", "{}+ "},
      {"!", "{!}"},
      {"<=", R"( \leq )"},
      {">=", R"( \geq )"},
      {"++", R"( \mathbin{+\!\!+} )"},
      {"*", R"( \times )"},
      {"%", R"( \bmod )"},
      {"div", R"( \mathbin{\mathbf{div}} )"},
      {"and", R"( \wedge )"},
      {"or", R"( \vee )"},
      {"->", R"( \rightarrow )"},
      {"=>", R"( \Rightarrow )"},
      {"~", R"( \sim )"},
      {";", R"( \mathbin{;} )"},
      {"..", R"( \mathbin{..} )"},
      {"_", R"(\_)"},
  });
  const auto* const found = std::ranges::find(kSigns, trimmed(plain), &Pair::first);
  return found == kSigns.end() ? plain : found->second;
}

}  // namespace

void Pen::put(std::string_view plain, std::string_view latex) {
  layout_.text(notation_ == Notation::Latex ? latex : plain, width_of(plain));
}

void Pen::sign(std::string_view plain) {
  if (plain == "!= ") {
    spell(plain, "≠ ", R"(\neq )");
  } else {
    put(plain, notation_ == Notation::Latex ? latex_sign(plain) : plain);
  }
}

void Pen::keyword(std::string_view plain) {
  put(plain,
      notation_ == Notation::Latex ? fmt::format(R"(\keyword{{{}}})", latex::escaped(trimmed(plain))) : "");
}

void Pen::spell(std::string_view plain, std::string_view unicode, std::string_view latex) {
  put(notation_ == Notation::Text ? plain : unicode, latex);
}

void Pen::name(std::string_view name, bool barred) {
  put(name, notation_ == Notation::Latex ? latex::name(name, barred) : "");
}

void Pen::literal(std::string_view plain) {
  put(plain, notation_ == Notation::Latex ? latex::literal(plain) : "");
}

// The empty group lets one subscript follow another.
void Pen::open_index() {
  put("[", "{}_{");
  ++index_depth_;
}

void Pen::close_index() {
  put("]", "}");
  --index_depth_;
}

void Pen::line(Layout::Break kind, bool space, std::uint8_t indent) {
  if (index_depth_ == 0) {
    layout_.line(kind, space, indent);
  } else if (space) {
    put(" ", " ");
  }
}

std::string Pen::finish(std::size_t width) {
  if (notation_ == Notation::Latex) {
    return layout_.render(width, [](std::string& out, std::size_t indent) {
      out += fmt::format(" \\\\\n&\\hspace{{{}em}} ", indent / 2);
    });
  }
  return layout_.render(
      width, [](std::string& out, std::size_t indent) { out.append(1, '\n').append(indent, ' '); });
}

}  // namespace nupi
