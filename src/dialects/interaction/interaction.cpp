#include "dialects/interaction/interaction.hpp"

#include <array>

namespace nupi::uml {

Lifelines covered_by(std::span<const Statement> statements) {
  Lifelines covered;
  for (const Statement& statement : statements) {
    if (statement.from != kOutside) covered.set(statement.from);
    if (statement.to != kOutside) covered.set(statement.to);
    for (const Operand& operand : statement.operands) covered |= covered_by(operand.body);
  }
  return covered;
}

std::vector<LifelineId> members_of(const Lifelines& lifelines) {
  std::vector<LifelineId> members;
  for (LifelineId id = 0, left = static_cast<LifelineId>(lifelines.count()); left > 0; ++id) {
    if (!lifelines[id]) continue;
    members.push_back(id);
    --left;
  }
  return members;
}

std::string_view word_of(Kind fragment) {
  constexpr auto kWords = std::to_array<std::string_view>({"alt", "opt", "loop", "break", "par"});
  return kWords.at(static_cast<std::size_t>(fragment) - static_cast<std::size_t>(Kind::Alt));
}

}  // namespace nupi::uml
