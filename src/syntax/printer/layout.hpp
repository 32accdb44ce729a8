// Line breaking, after Oppen's "Prettyprinting" (1980): nested groups, and places where a line may break.
// Linear, with no recursion.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nupi {

class Layout {
 public:
  enum class Break : std::uint8_t {
    Together,  // Taken, with all the others of its group, unless the group fits on the line.
    Clause,    // Taken unless all up to the next clause fits.
    IfNeeded,  // Taken only to make what follows fit.
  };

  // `width` is the room that it takes for the reader, which markup does not.
  void text(std::string_view text, std::size_t width);
  void open() { add(Kind::Open); }
  void close() { add(Kind::Close); }
  // Not taken, it is a space or nothing. Taken, it goes `indent` further in than the line where the group
  // opened.
  void line(Break kind, bool space, std::uint8_t indent);

  // `new_line` appends what ends one line and starts the next at that indentation. A width of 0 is endless.
  std::string render(std::size_t width, void (*new_line)(std::string& out, std::size_t indent));

 private:
  enum class Kind : std::uint8_t { Open, Close, Together, Clause, IfNeeded };
  struct Mark {
    Kind kind = Kind::Open;
    bool space = false;
    std::uint8_t indent = 0;
    std::size_t offset = 0;  // In `text_`.
    std::size_t column = 0;  // If all were on one line.
    std::size_t end = 0;     // The column of the next break outside this group, or not inside a later one.
  };

  void add(Kind kind) { marks_.push_back({.kind = kind, .offset = text_.size(), .column = column_}); }
  void measure();
  [[nodiscard]] std::size_t next_break_column(std::size_t mark) const;

  std::string text_;
  std::size_t column_ = 0;
  std::vector<Mark> marks_;
};

}  // namespace nupi
