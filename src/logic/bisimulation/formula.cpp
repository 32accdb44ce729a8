// A formula of Hennessy-Milner logic from the attacker's strategy. As in Cleaveland's method, a conjunct is
// kept only if the others do not already rule out the answer that it was made for.
#include <fmt/format.h>

#include "logic/bisimulation/reason.hpp"

namespace nupi::bisimulation {
namespace {

constexpr std::size_t kDeepest = 1000;
constexpr std::size_t kMostMade = 20'000;
constexpr std::size_t kMostChecks = 2'000'000;
constexpr std::size_t kLongestText = 20'000;

// One operator over a conjunction, which is `true` if it is empty.
struct Formula {
  Challenge::Kind kind = Challenge::Kind::Step;
  bool negated = false;
  Action action;
  Equation equation;
  std::vector<Knowledge> knowledge;  // For the equation.
  std::vector<Formula> parts;
};

// An agent, and the input that waits for its values if there is one.
using Subject = std::pair<Agent, std::uint32_t>;

struct TooLong {};

class Distinguisher {
 public:
  Distinguisher(Game& game, Rules& rules) : game_(game), rules_(rules) {}

  // It holds for `side` and not for the other.
  Formula make(const Position& position, std::size_t side, std::size_t depth) {
    if (depth > kDeepest || ++made_ > kMostMade) throw TooLong();
    const Challenge challenge = game_.winning_challenge(position);
    std::vector<Position> answers;
    rules_.for_each_answer(position, challenge, [&](const Position& answer) {
      answers.push_back(answer);
      return true;
    });
    Formula formula{challenge.kind};
    if (challenge.kind == Challenge::Kind::Equation) {
      formula.equation = rules_.lts.equation(position.agents[challenge.side], challenge.index);
      formula.knowledge.assign(position.knowledge.begin(), position.knowledge.end());
      formula.parts.push_back(make(answers[0], side, depth + 1));
      return formula;
    }
    formula.negated = challenge.side != side;
    formula.action = rules_.action_of(position, challenge);
    formula.parts = rule_out(answers, challenge.side, depth + 1);
    return rules_.relation.weak ? without_idle_steps(std::move(formula)) : formula;
  }

 private:
  std::vector<Formula> rule_out(const std::vector<Position>& answers, std::size_t attacker,
                                std::size_t depth) {
    std::vector<Formula> parts;
    const auto is_ruled_out = [&](const Position& answer, const Formula* without) {
      const Subject defender{answer.agents[1 - attacker], answer.inputs[1 - attacker]};
      return std::ranges::any_of(
          parts, [&](const Formula& part) { return &part != without && fails(part, defender); });
    };
    for (const Position& answer : answers) {
      if (!is_ruled_out(answer, nullptr)) parts.push_back(make(answer, attacker, depth));
    }
    for (std::size_t i = parts.size(); parts.size() > 1 && i-- > 0;) {
      if (std::ranges::all_of(answers,
                              [&](const Position& answer) { return is_ruled_out(answer, &parts[i]); }))
        parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return parts;
  }

  // A weak step takes in the silent steps on both sides of it.
  static Formula without_idle_steps(Formula formula) {
    const auto is_silent = [](const Formula& step) {
      return step.kind == Challenge::Kind::Step && step.action.label == kSilentLabel;
    };
    if (formula.parts.size() != 1 || formula.parts[0].negated) return formula;
    Formula part = std::move(formula.parts[0]);
    if (is_silent(formula) && part.kind != Challenge::Kind::Equation) {
      part.negated = formula.negated;
      return part;
    }
    if (is_silent(part)) {
      formula.parts = std::move(part.parts);
    } else {
      formula.parts[0] = std::move(part);
    }
    return formula;
  }

  // This may come to states that the game did not need, and their faults do not bear on the verdict.
  bool fails(const Formula& formula, const Subject& subject) {
    try {
      return checks_ < kMostChecks && holds(formula, subject) == false;
    } catch (const RunError&) {
      checks_ = kMostChecks;
    } catch (const CutShort&) {
      checks_ = kMostChecks;
    }
    return false;
  }

  // Nothing if it would take too long to tell.
  std::optional<bool> holds(const Formula& formula, const Subject& subject) {
    std::vector<Subject> next;
    const auto keep = [&](const Agent& agent, std::uint32_t input) {
      next.emplace_back(agent, input);
      return ++checks_ < kMostChecks;
    };
    const auto& [agent, input] = subject;
    Derivatives::End end = Derivatives::End::Complete;
    if (++checks_ >= kMostChecks) return std::nullopt;
    if (formula.kind == Challenge::Kind::Equation) {
      keep(rules_.lts.substituted(agent, formula.equation, formula.knowledge), kNone);
    } else if (formula.kind == Challenge::Kind::Values) {
      end = rules_.derivatives.for_each_after(agent, input, formula.action, keep);
    } else {
      end = rules_.derivatives.for_each(agent, formula.action, formula.kind == Challenge::Kind::LateInput,
                                        keep);
    }
    bool sure = end == Derivatives::End::Complete;
    for (const Subject& derivative : next) {
      const std::optional<bool> all = holds_all(formula.parts, derivative);
      if (all == true) return !formula.negated;
      sure &= all.has_value();
    }
    return sure ? std::optional(formula.negated) : std::nullopt;
  }

  std::optional<bool> holds_all(const std::vector<Formula>& parts, const Subject& subject) {
    std::optional<bool> all = true;
    for (const Formula& part : parts) {
      const std::optional<bool> one = holds(part, subject);
      if (one == false) return false;
      if (!one) all.reset();
    }
    return all;
  }

  Game& game_;
  Rules& rules_;
  std::size_t made_ = 0;
  std::size_t checks_ = 0;
};

class FormulaWriter {
 public:
  FormulaWriter(const Rules& rules, LabelWriter& writer)
      : labels_(rules.lts.states.labels), weak_(rules.relation.weak), writer_(writer) {}

  std::string text(const Formula& formula) {
    std::vector<std::string> parts;
    for (const Formula& part : formula.parts) {
      if (std::string one = text(part); std::ranges::count(parts, one) == 0) parts.push_back(std::move(one));
    }
    const std::string body = parts.empty()       ? "true"
                             : parts.size() == 1 ? parts[0]
                                                 : fmt::format("({})", fmt::join(parts, " and "));
    if (body.size() > kLongestText) throw TooLong();
    return fmt::format("{}{} {}", formula.negated ? "not " : "", head(formula), body);
  }

 private:
  std::string head(const Formula& formula) {
    if (formula.kind == Challenge::Kind::Equation)
      return fmt::format("[{} = {}]", writer_.name(formula.equation.name),
                         writer_.values(formula.equation.value));
    const Action& action = formula.action;
    const LabelId label = action.instance == kNone ? action.label : action.instance;
    std::string inside = "tau";
    if (label != kSilentLabel) {
      auto [channel, values] = writer_.parts(labels_.words(label), action.first_new);
      if (formula.kind == Challenge::Kind::Values) return fmt::format("given({})", values);
      if (formula.kind == Challenge::Kind::LateInput)
        values = fmt::format("{}", fmt::join(std::vector(labels_.facts(label).new_names, '_'), ", "));
      inside = fmt::format("{}{}({})", channel, labels_.facts(label).is_input ? '?' : '!', values);
    }
    return weak_ ? "<<" + inside + ">>" : "<" + inside + ">";
  }

  const Labels& labels_;
  bool weak_;
  LabelWriter& writer_;
};

}  // namespace

std::optional<Distinction> distinguishing_formula(Game& game, Rules& rules, const Position& start,
                                                  LabelWriter& writer) {
  try {
    Formula formula = Distinguisher(game, rules).make(start, 0, 0);
    // Equations leave the truth alone, so the first step can be put without a `not`.
    Formula* first = &formula;
    while (first->kind == Challenge::Kind::Equation) first = first->parts.data();
    const std::size_t side = std::exchange(first->negated, false) ? 1 : 0;
    return Distinction{FormulaWriter(rules, writer).text(formula), side};
  } catch (const TooLong&) {
    return std::nullopt;
  }
}

}  // namespace nupi::bisimulation
