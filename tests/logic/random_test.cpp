// Random formulas on random models: verdicts are those of the naive checker, and evidence is what it claims.
#include <fmt/core.h>

#include <regex>

#include "logic/naive.hpp"
#include "logic/verified.hpp"
#include "stepper/sessions.hpp"
#include "support/random_model.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

constexpr std::size_t kMostStates = 120;

// One or two small automata. Unlike random terms, they are full of cycles, which fairness needs.
std::string random_automata(std::mt19937& random) {
  constexpr std::array kPrefixes{"a<>", "b<>", "tau", "c<>", "c()", "a<>", "b<>", "tau", "after(1)"};
  const std::size_t size = 3 + random() % 5;
  std::string text = "observe a, b\n";
  for (std::size_t state = 0; state < size; ++state) {
    text += fmt::format("def D{} = 0", state);
    for (std::size_t branches = 1 + random() % 3; branches > 0; --branches) {
      text += fmt::format(" + {}.", kPrefixes.at(random() % kPrefixes.size()));
      text += random() % 20 == 0 ? "0" : fmt::format("D{}", random() % size);
    }
    text += "\n";
  }
  return text + (random() % 2 == 0 ? "def Main = D0\n" : "def Main = D0 | D2\n");
}

// Some of those that name something in the model.
std::vector<Atom> atoms_for(const std::string& text, std::mt19937& random) {
  using enum Atom::Kind;
  std::vector<Atom> atoms{{Deadlock},      {Done},          {At, "D0"},        {At, "D1"},
                          {Entered, "D0"}, {Entered, "D1"}, {Entered, "D2"},   {Did, "a"},
                          {Did, "b"},      {CanSend, "a"},  {CanReceive, "a"}, {CanReceive, "c"}};
  std::erase_if(atoms, [&](const Atom& atom) {
    return has_errors(load({"model.pi", text}, {.formulas = {atom.text()}}).diagnostics);
  });
  std::ranges::shuffle(atoms, random);
  atoms.resize(5);
  return atoms;
}

// A model with random fairness and properties. The first two properties are `AG p` and `AF p`.
struct Trial {
  std::string text;
  std::vector<Atom> atoms;
  std::vector<Ctl> properties;
  std::vector<std::pair<std::optional<Ctl>, Ctl>> fairness;
  bool untimed;

  explicit Trial(std::uint32_t seed) : untimed(seed % 5 == 0) {
    std::mt19937 random(seed);
    text = seed % 2 == 0 ? random_model(seed / 2) : random_automata(random);
    atoms = atoms_for(text, random);
    const auto formula = [&](int depth, bool temporal) {
      return random_ctl(random, atoms.size(), depth, temporal);
    };
    for (std::size_t left = random() % 4; left > 0; --left) {
      const auto condition = random() % 2 == 0 ? std::optional(formula(1, false)) : std::nullopt;
      const Ctl& goal = fairness.emplace_back(condition, formula(1, random() % 8 == 0)).second;
      text +=
          fmt::format("fairness {}{}\n", condition ? condition->text(atoms) + " => " : "", goal.text(atoms));
    }
    properties = {{Ctl::Kind::AG, {formula(2, false)}}, {Ctl::Kind::AF, {formula(1, false)}}};
    for (int i = 0; i < 12; ++i) properties.push_back(formula(1 + i % 4, true));
    for (std::size_t i = 0; i < properties.size(); ++i)
      text += fmt::format("property p{} = {}\n", i, properties[i].text(atoms));
    for (const Atom& atom : atoms)
      text += fmt::format("property uses{} = {}\n", &atom - atoms.data(), atom.text());
  }

  [[nodiscard]] NaiveChecker checker(const Kripke& kripke) const {
    const NaiveChecker unfair(kripke);
    NaiveChecker fair(kripke);
    for (const auto& [condition, goal] : fairness)
      fair.fairness.push_back({condition ? unfair.holds(*condition) : unfair.all(), unfair.holds(goal)});
    return fair;
  }
};

// The reference's labels hide the private names, and the steps on private channels.
bool fits(const Record& record, const std::string& label) {
  static const std::regex private_name(R"(\w*#\d+)");
  if (!record.sends()) return label == "tau";
  if (label == "tau")
    return record.kind == Record::Kind::Communication && record.channel.find('#') != std::string::npos;
  return std::regex_replace(label_of(record), private_name, "#") ==
         std::regex_replace(label, private_name, "#");
}

using Positions = std::set<std::size_t>;

// Where the steps can lead, without leaving `within`.
Positions follow(const Kripke& kripke, Positions positions, std::span<const Record> steps,
                 const Nodes& within) {
  for (const Record& record : steps) {
    Positions after;
    for (const std::size_t from : positions) {
      for (const auto& [label, target] : kripke.nodes[from].edges) {
        if (within[from] && within[target] && fits(record, label)) after.insert(target);
      }
    }
    positions = after;
  }
  return positions;
}

// The run stays within the set, and its loop, if it has one, closes.
void check_is_run(const Kripke& kripke, std::span<const Record> steps, const Nodes& within) {
  const auto loop = std::ranges::find(steps, true, &Record::starts_loop);
  CHECK(std::ranges::any_of(follow(kripke, {0}, {steps.begin(), loop}, within), [&](std::size_t start) {
    return follow(kripke, {start}, {loop, steps.end()}, within).contains(start);
  }));
}

// A repeat is no step, so it is free.
void check_is_shortest(const Kripke& kripke, std::span<const Record> steps, const Nodes& invariant) {
  const auto breaks = [&](std::size_t node) {
    return !invariant[node] || (kripke.nodes[node].ends && !invariant[kripke.nodes[node].edges[0].target]);
  };
  CHECK(std::ranges::any_of(follow(kripke, {0}, steps, Nodes(invariant.size(), true)), breaks));
  std::size_t distance = 0;
  for (Positions level{0}; std::ranges::none_of(level, breaks); ++distance) {
    for (const std::size_t from : Positions(level)) {
      for (const Kripke::Edge& edge : kripke.nodes[from].edges) level.insert(edge.target);
    }
  }
  CHECK(steps.size() == distance);
}

// The stepper loads the model without the properties' demands, and finds each step by its description.
void check_replays(const Trial& trial, const std::vector<Record>& steps) {
  const auto path =
      std::filesystem::temp_directory_path() / fmt::format("nupi-evidence-{}.jsonl", ::getpid());
  TraceWriter writer(path, {.untimed = trial.untimed});
  for (const Record& record : steps) writer.write(record);
  writer.commit();
  TraceReader reader(path);
  std::filesystem::remove(path);
  Stepper stepper = stepper_for(trial.text, 1, trial.untimed);
  const auto parting = stepper.replay(reader);
  CHECK((parting ? parting->reason : "").empty());
  CHECK(stepper.machine().steps() == steps.size());
}

void check_evidence(const Trial& trial, const Kripke& kripke, const std::vector<Finding>& findings) {
  const NaiveChecker naive = trial.checker(kripke);
  for (const Finding& finding : findings) {
    INFO(finding.name);
    if (finding.verdict == Verdict::Fails) REQUIRE(finding.evidence);
    if (!finding.evidence || finding.evidence->steps.empty()) continue;
    check_is_run(kripke, finding.evidence->steps, naive.all());
    check_replays(trial, finding.evidence->steps);
  }
  if (findings[0].verdict == Verdict::Fails)
    check_is_shortest(kripke, findings[0].evidence->steps, naive.holds(trial.properties[0].operands[0]));
  if (findings[1].verdict == Verdict::Fails)
    check_is_run(kripke, findings[1].evidence->steps,
                 naive.always(naive.holds({Ctl::Kind::Not, trial.properties[1].operands})));
}

// Returns false if the model is too large for the reference.
bool check_trial(const Trial& trial) {
  const auto model = std::make_shared<const Model>(model_from_text(trial.text));
  const Verification whole = verified(model, {.max_states = kMostStates}, trial.untimed);
  if (!whole.survey.complete) return false;
  const Kripke kripke(*model, trial.atoms, trial.untimed, 2 * kMostStates);
  const NaiveChecker naive = trial.checker(kripke);
  CHECK(whole.survey.states == kripke.states);
  CHECK(whole.survey.deadlocks == kripke.deadlocks);
  for (std::size_t i = 0; i < trial.properties.size(); ++i) {
    CAPTURE(i);
    CHECK(name_of(whole.findings[i].verdict) == (naive.holds(trial.properties[i])[0] ? "holds" : "fails"));
  }
  check_evidence(trial, kripke, whole.findings);

  for (std::uint64_t most = 1; most < kripke.nodes.size(); most *= 2) {
    CAPTURE(most);
    const Verification part = verified(model, {.max_states = most}, trial.untimed);
    for (std::size_t i = 0; i < trial.properties.size(); ++i) {
      CAPTURE(i);
      if (part.findings[i].verdict != Verdict::Unknown)
        CHECK(part.findings[i].verdict == whole.findings[i].verdict);
      if (part.findings[i].vacuity) CHECK(whole.findings[i].vacuity);
    }
    check_is_run(kripke, part.findings[1].evidence.value_or(Evidence()).steps, naive.all());
  }
  return true;
}

std::string report_of(const Verification& result) {
  std::string text = fmt::format("{} {}\n", result.survey.states, result.survey.deadlocks);
  for (const Finding& finding : result.findings) {
    text += fmt::format("{} {}\n", name_of(finding.verdict), finding.vacuity.value_or(""));
    for (const Record& record : finding.evidence.value_or(Evidence()).steps)
      text += to_json(record).dump() + "\n";
  }
  return text;
}

TEST_CASE(
    "verdicts equal naive fixpoints, evidence is a run, and a search cut short never contradicts them") {
  std::size_t compared = 0;
  for (const std::uint32_t seed : seeds(160)) {
    const Trial trial(seed);
    INFO("seed " << seed << (trial.untimed ? ", untimed\n" : "\n") << trial.text);
    compared += check_trial(trial) ? 1 : 0;
  }
  CHECK(compared > 80);
}

TEST_CASE("a wide choice that stands aside changes no verdict and no trace") {
  for (const std::uint32_t seed : seeds(40)) {
    const Trial trial(seed);
    INFO(trial.text);
    const auto report = [&](const std::string& aside) {
      const std::string text = trial.text + "def Both = Main | " + aside;
      const auto model = std::make_shared<const Model>(model_from_text(text, {.main = "Both"}));
      return report_of(verified(model, {.max_states = kMostStates}, trial.untimed));
    };
    CHECK(report("sum i in 1..30: aside[i]()") == report("sum i in 1..2: aside[i]()"));
  }
}

TEST_CASE("verdicts and traces are the same on any number of threads") {
  for (const std::uint32_t seed : seeds(12)) {
    // The bystanders make the levels wide enough to share out.
    const std::string text =
        Trial(seed).text + "def Wide = Main | par i in 1..9: tau.Blink(i)\ndef Blink(i) = tau.tau.Blink(i)\n";
    INFO(text);
    const auto model = std::make_shared<const Model>(model_from_text(text, {.main = "Wide"}));
    CHECK(report_of(verified(model, {.jobs = 3, .max_states = 6000}, true)) ==
          report_of(verified(model, {.max_states = 6000}, true)));
  }
}

}  // namespace
}  // namespace nupi::test
