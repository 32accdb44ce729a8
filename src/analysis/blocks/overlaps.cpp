#include "analysis/blocks/overlaps.hpp"

#include <algorithm>

#include "syntax/walk.hpp"

namespace nupi {

bool Overlaps::same(ExprId first, ExprId second) const {
  const Expr& a = terms_.exprs[first];
  const Expr& b = terms_.exprs[second];
  return std::tie(a.kind, a.name, a.target, a.integer, a.real) ==
             std::tie(b.kind, b.name, b.target, b.integer, b.real) &&
         std::ranges::equal(terms_.operators(a), terms_.operators(b), {}, &Operator::kind, &Operator::kind) &&
         std::ranges::equal(terms_.ids(a.operands), terms_.ids(b.operands),
                            [&](ExprId x, ExprId y) { return same(x, y); });
}

// Whether their values are sure to differ. The parts of an index count only if they make a channel.
bool Overlaps::differ(ExprId first, ExprId second) const {
  const auto is_constant = [&](const Expr& expr) {
    return expr.kind == ExprKind::Integer || expr.kind == ExprKind::Text || expr.kind == ExprKind::Boolean ||
           (expr.kind == ExprKind::Identifier && !params_.contains(expr.name) &&
            !variables_.contains(expr.name));
  };
  if (!is_constant(index_root(terms_, first)) || !is_constant(index_root(terms_, second))) return false;
  const Expr& a = terms_.exprs[first];
  const Expr& b = terms_.exprs[second];
  if (a.kind != ExprKind::Index || b.kind != ExprKind::Index) return !same(first, second);
  return !std::ranges::equal(terms_.ids(a.operands), terms_.ids(b.operands),
                             [&](ExprId x, ExprId y) { return !differ(x, y); });
}

bool Overlaps::same_channel(const TestMessage& a, const TestMessage& b) const {
  return a.parts.size() == b.parts.size() && same(a.channel, b.channel);
}

bool Overlaps::may_share_channel(const TestMessage& a, const TestMessage& b) const {
  return a.parts.size() == b.parts.size() && !differ(a.channel, b.channel);
}

bool Overlaps::cross(const TestMessage& closer, const TestMessage& looser) const {
  if (!may_share_channel(closer, looser)) return false;
  bool covered = looser.condition == kNone && same(closer.channel, looser.channel);
  for (std::size_t i = 0; i < closer.parts.size(); ++i) {
    const ExprId narrow = closer.parts[i].value;
    const ExprId wide = looser.parts[i].value;
    if (wide == kNone) continue;
    if (narrow != kNone && differ(narrow, wide)) return false;
    covered &= narrow != kNone && same(narrow, wide);
  }
  return !covered;
}

std::vector<std::size_t> Overlaps::closest_first(const std::vector<TestMessage>& lines) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].verb != TestMessage::Verb::Send) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::pair(std::ranges::count(lines[i].parts, kNone, &MessagePart::value),
                     lines[i].condition == kNone);
  });
  return order;
}

std::vector<bool> Overlaps::contested(const std::vector<TestMessage>& lines) const {
  const std::vector<std::size_t> order = closest_first(lines);
  std::vector<bool> found(lines.size());
  for (auto closer = order.begin(); closer != order.end(); ++closer) {
    if (std::none_of(closer + 1, order.end(), [&](std::size_t i) { return cross(lines[*closer], lines[i]); }))
      continue;
    for (const std::size_t i : order) found[i] = found[i] || may_share_channel(lines[*closer], lines[i]);
  }
  return found;
}

}  // namespace nupi
