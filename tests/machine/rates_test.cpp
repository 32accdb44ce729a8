// Rates and draws against closed forms. The seeds are fixed, so no test fails by chance.
#include <cmath>
#include <numbers>

#include "support/catch.hpp"
#include "support/run.hpp"

namespace nupi::test {
namespace {

constexpr int kRuns = 4000;

using Statistic = double (*)(const Run&);

double end_time(const Run& run) { return run.time; }
double logged_number(const Run& run) { return std::stod(run.output.at(0)); }
double logged_lines(const Run& run) { return static_cast<double>(run.output.size()); }

void check_moments(const std::string& text, Statistic statistic, double mean, double variance,
                   const RunBounds& bounds = {}) {
  INFO(text);
  const Runner runner(model_from_text(text));
  double sum = 0;
  double squares = 0;
  for (int seed = 1; seed <= kRuns; ++seed) {
    const double deviation = statistic(runner.run(seed, bounds)) - mean;
    sum += deviation;
    squares += deviation * deviation;
  }
  CHECK_THAT(mean + sum / kRuns, WithinAbs(mean, 4 * std::sqrt(variance / kRuns)));
  CHECK_THAT(squares / kRuns, WithinRel(variance, 0.2));
}

void check_first_delay(const std::string& text, double rate) {
  check_moments(text, end_time, 1 / rate, 1 / (rate * rate), {.steps = 1});
}

void check_logs_with_chance(const std::string& text, double p) {
  check_moments(text, logged_lines, p, p * (1 - p));
}

void check_draw(const std::string& distribution, double mean, double variance) {
  check_moments("def Main = draw x ~ " + distribution + ".print<x>", logged_number, mean, variance);
}

TEST_CASE("the first delay is exponential in the sum of the rates") {
  check_first_delay("def Main = tau@2", 2);
  check_first_delay("def Main = tau@2 | tau@0.5 + tau@1.5", 4);
  check_first_delay("def Main = par i in 1..5: tau@2", 10);
  check_first_delay("def Main = par i in 1..4: tau@i", 10);
  check_first_delay("def Main = !tau@3", 3);
}

TEST_CASE("a rated channel fires at its rate times its number of pairs") {
  check_first_delay("chan c @ 0.5  def Main = c<> | c<> | par i in 1..3: c().0", 3);
  check_first_delay("chan c @ 0.5  def Main = par i in 1..5: (c<> + c().0)", 10);
  check_first_delay("chan c @ 2  def Main = par i in 1..3: (c[i]<> | c[i]().0)", 6);
  check_first_delay("chan c @ 2  def Main = !c().0 | c<> | c<> | c<1>", 4);
  check_first_delay("def Main = (new a @ 1, b @ 3)(a<> | a().0 | b<> | b<> | b().0)", 7);
}

TEST_CASE("a count of pairs may pass 32 bits") {
  const Runner runner(model_from_text("chan c @ 1e-10  def Main = par i in 1..100000: (c<> | c().0)"));
  // The first 1,000 steps come at a rate of 1, falling to 0.98.
  CHECK_THAT(runner.run(1, {.steps = 1000}).time, WithinRel(1010, 0.13));
}

TEST_CASE("a race is won in proportion to the rates") {
  check_logs_with_chance("def Main = tau@1.print<won> + tau@3", 0.25);
  check_logs_with_chance("chan c @ 1  def Main = c<> | c<> | c().print<won> + tau@3", 0.4);
}

TEST_CASE("a rate races a timer, and is not disturbed by other timers") {
  const double in_time = 1 - 1 / std::numbers::e;
  check_logs_with_chance("def Main = tau@0.5.print<won> + after(2)", in_time);
  check_logs_with_chance("def Main = tau@0.5.print<won> + after(2) | par i in 1..9: after(i / 5)", in_time);
  check_moments("def Main = after(2).tau@1.after(1)", end_time, 4, 1);
}

TEST_CASE("delays in a row add up") { check_moments("def Main = tau@1.tau@2.tau@4", end_time, 1.75, 1.3125); }

TEST_CASE("delays far below a billionth are not rounded away") {
  check_moments("def Main = tau@1e12.tau@1e12", end_time, 2e-12, 2e-24);
}

TEST_CASE("the last of n deaths comes after the harmonic number") {
  check_moments("def Main = par i in 1..4: tau@1", end_time, 25.0 / 12, 205.0 / 144);
}

TEST_CASE("arrivals up to a bound on time are Poisson") {
  check_moments("def Main = tau@3.print<arrived>.Main", logged_lines, 6, 6, {.until = 2});
}

TEST_CASE("with immigration and death, the population is Poisson") {
  const double mean = 4 * (1 - std::exp(-0.5 * 3));
  check_moments("def Main = !tau@2.(tau@0.5 + census().print<alive>) | after(3).!census<>", logged_lines,
                mean, mean, {.until = 3});
}

TEST_CASE("draws have the moments of their distributions") {
  check_logs_with_chance("def Main = draw x ~ bernoulli(0.3).if x then print<x>", 0.3);
  check_draw("uniform_int(1, 6)", 3.5, 35.0 / 12);
  check_draw("one_of([0, 0, 3])", 1, 2);
  check_draw("uniform(-1, 3)", 1, 16.0 / 12);
  check_draw("exponential(4)", 0.25, 0.0625);
  check_draw("normal(10, 3)", 10, 9);
}

}  // namespace
}  // namespace nupi::test
