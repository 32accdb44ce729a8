#include "syntax/printer/layout.hpp"

#include <algorithm>

namespace nupi {

void Layout::text(std::string_view text, std::size_t width) {
  text_ += text;
  column_ += width;
}

void Layout::line(Break kind, bool space, std::uint8_t indent) {
  add(kind == Break::Together ? Kind::Together : kind == Break::Clause ? Kind::Clause : Kind::IfNeeded);
  marks_.back().space = space;
  marks_.back().indent = indent;
  if (space) text(" ", 1);
}

void Layout::measure() {
  std::size_t nearest = column_;  // The next break at any depth.
  struct Level {
    std::size_t after;   // The first break after the group.
    std::size_t next;    // The next break in the group itself.
    std::size_t clause;  // The next of those that is not IfNeeded.
  };
  std::vector<Level> levels{{nearest, nearest, nearest}};
  for (std::size_t i = marks_.size(); i-- > 0;) {
    Mark& mark = marks_[i];
    if (mark.kind == Kind::Close) {
      levels.push_back({nearest, nearest, nearest});
    } else if (mark.kind == Kind::Open) {
      mark.end = levels.back().after;
      levels.pop_back();
    } else {
      mark.end = mark.kind == Kind::Clause ? levels.back().clause : levels.back().next;
      if (mark.kind != Kind::IfNeeded) levels.back().clause = mark.column;
      nearest = levels.back().next = mark.column;
    }
  }
}

std::size_t Layout::next_break_column(std::size_t mark) const {
  while (++mark < marks_.size()) {
    if (marks_[mark].kind >= Kind::Together) return marks_[mark].column;
  }
  return column_;
}

std::string Layout::render(std::size_t width, void (*new_line)(std::string&, std::size_t)) {
  if (width == 0) return text_;
  measure();
  struct Group {
    std::size_t indent = 0;
    bool fits = false;
  };
  std::vector<Group> groups(1);
  std::string out;
  std::size_t copied = 0;
  std::size_t line_indent = 0;
  std::size_t line_start = 0;
  const auto fits = [&](std::size_t end) { return line_indent + (end - line_start) <= width; };
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    const Mark& mark = marks_[i];
    if (mark.kind == Kind::Open) {
      groups.push_back({line_indent, fits(mark.end)});
    } else if (mark.kind == Kind::Close) {
      groups.pop_back();
    } else if (!groups.back().fits) {
      // The cap leaves room on the line however deep the term is.
      const std::size_t indent = std::min(groups.back().indent + mark.indent, width / 2);
      const bool helps = indent + (mark.end - mark.column) <= width || !fits(next_break_column(i));
      if ((mark.kind != Kind::Together && fits(mark.end)) || (mark.kind == Kind::IfNeeded && !helps))
        continue;
      out.append(text_, copied, mark.offset - copied);
      new_line(out, indent);
      copied = mark.offset + (mark.space ? 1 : 0);
      line_start = mark.column + (mark.space ? 1 : 0);
      line_indent = indent;
    }
  }
  return out.append(text_, copied);
}

}  // namespace nupi
