// The machine's runs are as likely as the language says. The seeds are fixed, so no test fails by chance.
#include <cmath>

#include "reference/search.hpp"
#include "support/catch.hpp"
#include "support/random_model.hpp"
#include "support/run.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

using Counts = std::map<std::string, int>;

Counts count_outcomes(const Runner& runner, int runs, const RunBounds& bounds) {
  Counts counts;
  for (int seed = 1; seed <= runs; ++seed) ++counts[runner.run(seed, bounds).outcome()];
  return counts;
}

// By Chernoff's bound, a right scheduler strays this far less than once in ten million times. Unlike a bound
// in standard deviations it holds for rare outcomes too, and it demands that each likely outcome is seen.
bool is_plausible(int count, int runs, double chance) {
  const auto surprise = [&](int seen, double p) {
    return seen == 0 ? 0 : seen * std::log(seen / (runs * p));
  };
  return surprise(count, chance) + surprise(runs - count, std::max(1 - chance, 1e-12)) < 17;
}

void check_against(const reference::Outcomes& expected, Counts counts, int runs) {
  for (const auto& [outcome, count] : counts) {
    CAPTURE(outcome, count, runs);
    CHECK(expected.chances.contains(outcome));
  }
  if (!expected.chances_are_exact) return;
  for (const auto& [outcome, chance] : expected.chances) {
    const int count = counts[outcome];
    CAPTURE(outcome, chance, count, runs);
    CHECK(is_plausible(count, runs, chance));
  }
}

// In each model, the first step decides whether `hit` is logged. Each chance was worked out by hand.
void check_first_step(const std::string& text, double chance) {
  constexpr int kRuns = 4000;
  INFO(text);
  const Runner runner(model_from_text(text));
  int hits = 0;
  for (int seed = 1; seed <= kRuns; ++seed) hits += runner.run(seed, {.steps = 1}).output.size();
  CAPTURE(hits, kRuns);
  CHECK(is_plausible(hits, kRuns, chance));
  CHECK(reference::outcomes(runner.model(), 1, 100).chances.at("steps: hit") == Approx(chance));
}

// One `print` races the pairs of the process.
void check_pairs(const std::string& process, int pairs) {
  check_first_step("def Main = print<hit> | " + process, 1.0 / (1 + pairs));
}

TEST_CASE("a channel counts once for each pair") {
  check_pairs("c<> | c().0", 1);
  check_pairs("c<> | c<> | c().0 | c().0 | c().0", 6);
  check_pairs("par i in 1..2: c<> | par i in 1..3: c().0", 6);
  check_pairs("c<> | c<1> | c().0 | c(x).0 | c(x).0", 3);
  check_pairs("par i in 1..3: tau | after(0) | after(1) | tau@9", 4);
  check_pairs("draw x ~ uniform_int(1, 9).0", 1);
}

TEST_CASE("two branches of one choice are no pair") {
  check_pairs("par i in 1..2: (c<> + c().0)", 2);
  check_pairs("par i in 1..4: (c<> + c().0)", 12);
  check_pairs("(c<> + c<> + c().0) | c().0", 2);
  check_pairs("((c<> | c().0) + c().0) | c<>", 3);
  check_pairs("(((c<> + c().0) | c().0) + c<>) | c().0", 3);
  check_pairs("sum i in 1..3: tau", 3);
}

TEST_CASE("a replication counts as one copy, plus the pairs that only two copies can form") {
  check_pairs("!c().0 | c<> | c<>", 2);
  check_pairs("!c().0 | !c<>", 1);
  check_pairs("!tau | !!tau", 2);
  check_pairs("!(c<> | c().0)", 1);
  check_pairs("!(c<> + c().0)", 1);
  check_pairs("!!(c<> + c().0)", 1);
  check_pairs("!(c<> + c().0) | (c<> + c().0)", 3);
  check_pairs("!((c<> + c().0) | c().0)", 2);
  check_pairs("!(new n)(c<n> | c(x).0)", 1);
  check_pairs("!(new c)(c<> | c().0)", 1);
}

TEST_CASE("random models end as often in each way as the reference says") {
  constexpr std::uint32_t kModels = 600;
  constexpr int kRuns = 300;
  std::uint32_t judged = 0;
  for (const std::uint32_t seed : seeds(kModels)) {
    const std::string text = random_model(seed);
    INFO("random model " << seed << ":\n" << text);
    const Runner runner(model_from_text(text));
    // As many steps as the reference can follow.
    std::optional<reference::Outcomes> expected;
    std::size_t steps = 0;
    try {
      for (const std::size_t more : {2, 5, 12}) {
        expected = reference::outcomes(runner.model(), more, 150);
        steps = more;
      }
    } catch (const reference::Unsupported&) {
      if (!expected) continue;
    }
    CAPTURE(steps);
    check_against(*expected, count_outcomes(runner, kRuns, {.steps = steps}), kRuns);
    ++judged;
  }
  CHECK(judged > kModels * 9 / 10);
}

}  // namespace
}  // namespace nupi::test
