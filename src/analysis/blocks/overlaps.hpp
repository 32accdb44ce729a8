// Which lines of a test may speak of the same message, as far as their text can tell.
#pragma once

#include <set>

#include "syntax/blocks.hpp"

namespace nupi {

class Overlaps {
 public:
  // Any other name in a line is public.
  Overlaps(const Terms& terms, const std::set<Symbol>& params, const std::set<Symbol>& variables)
      : terms_(terms), params_(params), variables_(variables) {}

  [[nodiscard]] bool same_channel(const TestMessage& a, const TestMessage& b) const;
  [[nodiscard]] bool may_share_channel(const TestMessage& a, const TestMessage& b) const;

  // The lines that receive, in the order in which they are offered a message: the closest pattern first.
  [[nodiscard]] static std::vector<std::size_t> closest_first(const std::vector<TestMessage>& lines);
  // For each line, whether it may have to pass its message on to another line to make room for a later one.
  // That is never needed where, of any two lines that overlap, the looser one takes all that the closer does.
  [[nodiscard]] std::vector<bool> contested(const std::vector<TestMessage>& lines) const;

 private:
  [[nodiscard]] bool same(ExprId first, ExprId second) const;
  [[nodiscard]] bool differ(ExprId first, ExprId second) const;
  [[nodiscard]] bool cross(const TestMessage& closer, const TestMessage& looser) const;

  const Terms& terms_;
  const std::set<Symbol>& params_;
  const std::set<Symbol>& variables_;
};

}  // namespace nupi
