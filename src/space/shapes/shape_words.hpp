// How the body of a shape is written.
#pragma once

#include "space/shapes/shape_code.hpp"

namespace nupi {

// A body is a tree in prefix order. Each node is followed by its variables, and a process by its subjects.
struct ShapeNode {
  SiteId site = kNone;
  std::uint32_t parts = 0;
  ScopeKind kind = ScopeKind::Unused;  // Unused for a process.
  bool has_clock = false;              // Scope::clock follows the variables.

  [[nodiscard]] Word word() const {
    return Word{site} | Word{parts} << 32U | static_cast<Word>(kind) << 60U |
           static_cast<Word>(has_clock) << 63U;
  }
  static ShapeNode from(Word word) {
    return {static_cast<SiteId>(word), static_cast<std::uint32_t>(word >> 32U) & 0xFFFFFFFU,
            static_cast<ScopeKind>(word >> 60U & 7U), word >> 63U != 0};
  }
};

// In place of a channel. The time left follows.
inline constexpr Word kTimerWord = 0;

inline void write_time(Words& words, Time time) {
  words.insert(words.end(), {static_cast<Word>(time.units), static_cast<Word>(time.parts)});
}

inline Time read_time(const Word*& next) {
  next += 2;
  return {static_cast<std::int64_t>(next[-2]), static_cast<std::int64_t>(next[-1])};
}

}  // namespace nupi
