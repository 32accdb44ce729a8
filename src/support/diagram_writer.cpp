#include "support/diagram_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace nupi {
namespace {

// How one language writes each thing.
struct Spelling {
  std::string_view begin;
  std::string_view participant;  // Its number, then its name.
  std::array<std::string_view, 3> arrows;
  std::string_view note;
  std::string_view colon;
  std::string_view end;
  std::string_view entity;   // A character, by its code.
  std::string_view special;  // The characters that could be read as markup.
};

constexpr Spelling kPlantUml{.begin = "@startuml\n",
                             .participant = "participant \"{1}\" as P{0}\n",
                             .arrows = {" -> ", " ->> ", " --> "},
                             .note = "note over",
                             .colon = " : ",
                             .end = "@enduml\n",
                             .entity = "<U+{:04X}>",
                             .special = "\"$%&<\\~"};
constexpr Spelling kMermaid{.begin = "sequenceDiagram\n",
                            .participant = "participant P{} as {}\n",
                            .arrows = {"->>", "-)", "-->>"},
                            .note = "Note over",
                            .colon = ": ",
                            .end = "",
                            .entity = "#{};",
                            .special = "\"#$%&:;<>\\`{}"};

const Spelling& spelling_of(DiagramLanguage language) {
  return language == DiagramLanguage::PlantUml ? kPlantUml : kMermaid;
}

// PlantUML's other markup is made of doubled marks, such as ** and [[.
std::string escaped(std::string_view text, const Spelling& spelling) {
  constexpr std::string_view kDoubled = "*/-_[=.'";
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const auto code = static_cast<unsigned char>(c);
    const bool doubled =
        i > 0 && kDoubled.find(c) != std::string_view::npos && (text[i - 1] == c || text[i - 1] == '/');
    const bool special = code < ' ' || doubled || spelling.special.find(c) != std::string_view::npos;
    result += special ? fmt::format(fmt::runtime(spelling.entity), unsigned{code}) : std::string(1, c);
  }
  return result;
}

}  // namespace

std::size_t DiagramWriter::add_lifeline(std::string_view name) {
  const Spelling& spelling = spelling_of(language_);
  head_ += fmt::format(fmt::runtime(spelling.participant), ++lifelines_, escaped(name, spelling));
  return lifelines_;
}

void DiagramWriter::message(std::size_t from, std::size_t to, std::string_view text, Arrow arrow) {
  const Spelling& spelling = spelling_of(language_);
  std::string_view shaft = spelling.arrows.at(static_cast<std::size_t>(arrow));
  if (from == kEdge) shaft.remove_prefix(1);
  if (to == kEdge) shaft.remove_suffix(1);
  body_ += fmt::format("{}{}{}{}{}\n", from == kEdge ? "[" : fmt::format("P{}", from), shaft,
                       to == kEdge ? "]" : fmt::format("P{}", to), spelling.colon, escaped(text, spelling));
}

void DiagramWriter::note(std::size_t first, std::size_t last, std::string_view text) {
  const Spelling& spelling = spelling_of(language_);
  body_ +=
      fmt::format("{} P{}{}{}{}\n", spelling.note, first, first == last ? "" : fmt::format(", P{}", last),
                  spelling.colon, escaped(text, spelling));
}

void DiagramWriter::start_loop() {
  if (!std::exchange(looping_, true)) body_ += "loop for ever\n";
}

std::string DiagramWriter::text() const {
  const Spelling& spelling = spelling_of(language_);
  return fmt::format("{}{}{}{}{}", spelling.begin, head_, body_, looping_ ? "end\n" : "", spelling.end);
}

}  // namespace nupi
