#include "logic/bisimulation/equivalence.hpp"

#include "logic/bisimulation/reason.hpp"

namespace nupi::bisimulation {
namespace {

// Enough for a million states of some thirty processes and names each. See OpenStates::effort.
constexpr std::uint64_t kBudgetedEffort = 700'000'000;
constexpr std::size_t kBudgetedBytes = std::size_t{2} << 30U;

// Plays until the game is decided, and starts again whenever there is more to send or less to play on.
//
// The game's work can be the square of the states. Once it is well ahead, it is worth finding all the states,
// if they are as few, and minimising them.
bool is_defended(std::optional<Game>& game, Rules& rules, const Position& start) {
  constexpr std::uint64_t kLittleWork = 2000;
  constexpr std::uint64_t kWorkForState = 3;
  Lts& lts = rules.lts;
  for (std::uint64_t most = kLittleWork;;) {
    const std::size_t version = lts.states.candidates.version();
    if (!game) game.emplace(rules, start);
    if (const Game::Result result = game->play(most); result != Game::Result::Paused)
      return result == Game::Result::Defended;
    if (const std::uint64_t work = game->work(); work > most) {
      most = 2 * work;
      if (work > kWorkForState * lts.states.size() && lts.expand_all(work)) {
        if (const std::vector<std::uint32_t> classes = lts.reduce(rules.relation.weak, work);
            !classes.empty()) {
          const auto& [left, right] = start.agents;
          if (classes[left.state] == classes[right.state] && left.names == right.names) return true;
          game.reset();
          most = UINT64_MAX;
        }
      }
    }
    if (version != lts.states.candidates.version()) game.reset();
  }
}

}  // namespace

Equivalence decide_equivalence(const Model& model, const Question& question, Limits limits,
                               const SearchOptions& options) {
  const Subjects subjects =
      prepare_subjects(model, {question.sides.begin(), question.sides.end()},
                       {question.untimed, question.relation.kind == Bisimilarity::Open, question.distinct});
  Equivalence result;
  for (const Symbol name : subjects.constants) result.distinct.push_back(model.terms.symbols[name]);
  if (question.budgeted) limits.memory = std::min(limits.memory, kBudgetedBytes);
  Lts lts(subjects, limits, options);
  if (question.budgeted) lts.most_effort = kBudgetedEffort;
  Rules rules(lts, question.relation);
  std::optional<Game> game;
  try {
    const Position start = rules.start(subjects);
    if (is_defended(game, rules, start)) {
      if (const auto& doubt = lts.states.candidates.doubt()) throw RunError(Fault::Error, *doubt);
      result.verdict = Equivalence::Verdict::Equivalent;
    } else {
      result.verdict = Equivalence::Verdict::Different;
      LabelWriter writer(*subjects.program, subjects.free_names);
      result.moves = winning_play(*game, rules, start, writer, question.titles);
      result.distinction = distinguishing_formula(*game, rules, start, writer);
    }
  } catch (const CutShort& stop) {
    result.cutoff = stop.cutoff;
  } catch (const std::bad_alloc&) {
    result.cutoff = Cutoff::Memory;
  } catch (const RunError& error) {
    if (error.fault == Fault::Error) throw;
    result.cutoff = error.fault == Fault::Limit ? Cutoff::Unfolding : Cutoff::Interrupt;
    if (error.fault == Fault::Limit) result.limit = error.diagnostic;
  }
  result.states = lts.states.size();
  result.pairs = game ? game->size() : 0;
  return result;
}

}  // namespace nupi::bisimulation
