#include "editor/keywords.hpp"

#include <iterator>
#include <sstream>

#include "syntax/term.hpp"

namespace nupi::editor {
namespace {

constexpr std::string_view kEverywhere =
    "def idle override param fun observe chan import property fairness measure agent scheme test "
    "new tau after draw if then else let in par sum and or not div true false now for "
    "bernoulli uniform_int one_of uniform exponential normal ";
constexpr std::string_view kInAgents =
    "version generation inputs outputs properties setup accepts behaviour state";
constexpr std::string_view kInTests = "goal run send expect take any order within wait no allow where";

}  // namespace

std::vector<std::string> keywords(Kind declaration) {
  std::string text(kEverywhere);
  if (declaration == Kind::Agent || declaration == Kind::State) text += kInAgents;
  if (declaration == Kind::Test) text += kInTests;
  if (holds_formula(declaration)) {
    for (auto kind = static_cast<int>(ExprKind::Implies); kind < static_cast<int>(ExprKind::Wildcard); ++kind)
      text.append(formula_word(static_cast<ExprKind>(kind))).append(" ");
  }
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace nupi::editor
