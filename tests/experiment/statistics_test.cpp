// Intervals against closed forms, and the coverage of the stopping rule.
#include "experiment/statistics.hpp"

#include <functional>

#include "machine/random.hpp"
#include "support/catch.hpp"

namespace nupi::test {
namespace {

Estimate estimate_of(const std::vector<Reading>& readings) {
  Moments moments;
  for (const Reading& reading : readings) moments.add(reading);
  return moments.estimate();
}

TEST_CASE("a mean has Student's interval") {
  // With one degree of freedom, the distribution is Cauchy's.
  const Estimate estimate = estimate_of({1.0, {}, std::int64_t{3}});
  CHECK(estimate.n == 2);
  CHECK(estimate.mean == 2);
  CHECK_THAT(*estimate.sd, WithinRel(std::numbers::sqrt2));
  CHECK_THAT(*estimate.high, WithinRel(2 + std::tan(0.475 * std::numbers::pi), 1e-12));
  CHECK_FALSE(estimate_of({1.0}).low);
  CHECK_FALSE(estimate_of({Reading()}).mean);
}

TEST_CASE("a large mean does not swamp a small spread") {
  CHECK(estimate_of({1e15 + 1, 1e15 + 2, 1e15 + 3}).sd == 1);
  const Estimate constant = estimate_of(std::vector<Reading>(1000, 0.1));
  CHECK(constant.mean == 0.1);
  CHECK(constant.sd == 0);
}

TEST_CASE("a probability has Clopper and Pearson's interval") {
  const Estimate never = estimate_of(std::vector<Reading>(30, false));
  CHECK(never.low == 0);
  CHECK_THAT(*never.high, WithinRel(1 - std::pow(0.025, 1.0 / 30), 1e-12));
  const Estimate half = estimate_of({true, false});
  CHECK_THAT(*half.low, WithinRel(1 - std::sqrt(0.975), 1e-12));
  CHECK_THAT(*half.high, WithinRel(std::sqrt(0.975), 1e-12));
}

void check_coverage(double truth, double half_width, const std::function<Reading(Random&)>& draw) {
  constexpr int kTrials = 1000;
  const Experiment experiment{.runs = kMaxRuns, .precision = {half_width}};
  Random random(1);
  int covered = 0;
  int narrow = 0;
  RunRecord record{.ending = Ending::Done, .finals = {{}}};
  for (int trial = 0; trial < kTrials; ++trial) {
    StoppingRule rule(experiment);
    Moments moments;
    for (std::uint64_t run = 0; run < rule.wanted(); ++run) {
      moments.add(record.finals[0] = draw(random));
      rule.add(record);
    }
    const Estimate estimate = moments.estimate();
    narrow += estimate.within(half_width) ? 1 : 0;
    covered += *estimate.low <= truth && truth <= *estimate.high ? 1 : 0;
  }
  CHECK(narrow == kTrials);
  CHECK(covered >= kTrials * 0.93);  // Three standard errors below 95%.
}

TEST_CASE("intervals still cover when the rule chooses the number of runs") {
  check_coverage(0, 0.15, [](Random& random) { return random.normal(); });
  check_coverage(1, 0.15, [](Random& random) { return random.exponential(); });
  check_coverage(0.5, 0.07, [](Random& random) { return random.unit() < 0.5; });
  check_coverage(0.02, 0.02, [](Random& random) { return random.unit() < 0.02; });
  // A rare event that is counted, where a short sample often shows no spread at all.
  check_coverage(0.01, 0.008, [](Random& random) { return std::int64_t{random.unit() < 0.01 ? 1 : 0}; });
}

}  // namespace
}  // namespace nupi::test
