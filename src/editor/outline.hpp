// The declarations of one file as an editor shows them: in order, each with all of its text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "syntax/source.hpp"

namespace nupi::editor {

enum class Kind : std::uint8_t {
  Import,
  Definition,
  Function,
  Param,
  Channel,
  Property,
  Fairness,
  Measure,
  Agent,
  State,
  Scheme,
  Test,
  Variable,
  Keyword,
};

inline bool holds_formula(Kind kind) {
  return kind == Kind::Property || kind == Kind::Fairness || kind == Kind::Measure;
}

// Whether a term can use it by its name.
inline bool is_usable(Kind kind) {
  return kind != Kind::Import && kind != Kind::Test && !holds_formula(kind);
}

struct Entry {
  Kind kind = Kind::Definition;
  std::string name;
  std::string parameters;  // "(a, b)", or nothing.
  Span name_span;
  Span whole;
};

// It holds overridden declarations too, and those with a syntax error after their name. An agent's states
// follow it, and its own text ends at the first of them.
std::vector<Entry> outline(const Sources& sources, FileId file);

// The `//` lines just above a declaration, without their slashes.
std::string comment_above(const Sources& sources, const Entry& entry);

}  // namespace nupi::editor
