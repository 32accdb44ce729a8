// The attacker's winning play, in plain words.
#include <fmt/core.h>

#include "analysis/report.hpp"
#include "logic/bisimulation/reason.hpp"

namespace nupi::bisimulation {
namespace {

class Narrator {
 public:
  Narrator(Rules& rules, LabelWriter& writer, const std::array<std::string, 2>& titles)
      : rules_(rules), labels_(rules.lts.states.labels), writer_(writer), titles_(titles) {}

  std::string round(const Position& position, Challenge challenge, std::size_t answers) {
    if (challenge.kind == Challenge::Kind::Equation) {
      const Equation equation = rules_.lts.equation(position.agents[challenge.side], challenge.index);
      return fmt::format("The environment makes {} equal to {}.", writer_.name(equation.name),
                         writer_.values(equation.value));
    }
    const Action action = rules_.action_of(position, challenge);
    const std::string& attacker = titles_[challenge.side];
    const std::string& defender = titles_[1 - challenge.side];
    const std::string ways =
        answers > 1 ? fmt::format(" (in one of {}, which all fail)", counted(answers, "way")) : "";
    if (challenge.kind == Challenge::Kind::Values) {
      return fmt::format("The environment sends {} to both{}.",
                         writer_.values(labels_.message(label_of(action)), action.first_new),
                         answers > 1 ? fmt::format(", and {} goes on{}", defender, ways) : "");
    }
    if (answers == 0) {
      return fmt::format("{} can {}, and {} cannot{}.", attacker, deed(challenge, action, ""), defender,
                         rules_.relation.weak ? ", even after silent steps" : "");
    }
    const bool stays = rules_.relation.weak && action.label == kSilentLabel;
    return fmt::format("{} {}, and {} {}{}.", attacker, deed(challenge, action, "s"), defender,
                       stays ? "stays as it is" : "does the same", ways);
  }

 private:
  static LabelId label_of(const Action& action) {
    return action.instance == kNone ? action.label : action.instance;
  }

  std::string deed(Challenge challenge, const Action& action, std::string_view ending) {
    if (action.label == kSilentLabel) return fmt::format("take{} a silent step", ending);
    const auto [channel, values] = writer_.parts(labels_.words(label_of(action)), action.first_new);
    if (challenge.kind == Challenge::Kind::LateInput)
      return fmt::format("choose{} an input on {}", ending, channel);
    return fmt::format("{}{} {}{}on {}", labels_.facts(action.label).is_input ? "receive" : "send", ending,
                       values, values.empty() ? "" : " ", channel);
  }

  Rules& rules_;
  const Labels& labels_;
  LabelWriter& writer_;
  const std::array<std::string, 2>& titles_;
};

}  // namespace

std::vector<std::string> winning_play(Game& game, Rules& rules, Position position, LabelWriter& writer,
                                      const std::array<std::string, 2>& titles) {
  Narrator narrator(rules, writer, titles);
  std::vector<std::pair<std::string, std::size_t>> rounds;  // With how often each comes in a row.
  for (std::size_t answers = 1; answers > 0;) {
    const Challenge challenge = game.winning_challenge(position);
    Position first;
    answers = 0;
    rules.for_each_answer(position, challenge, [&](const Position& answer) {
      if (answers++ == 0) first = answer;
      return true;
    });
    std::string text = narrator.round(position, challenge, answers);
    if (rounds.empty() || rounds.back().first != text) rounds.emplace_back(std::move(text), 0);
    ++rounds.back().second;
    position = first;
  }
  std::vector<std::string> moves;
  moves.reserve(rounds.size());
  for (const auto& [text, times] : rounds)
    moves.push_back(times == 1 ? text : fmt::format("{} times: {}", times, text));
  return moves;
}

}  // namespace nupi::bisimulation
