// What each form of measure comes to, and that none changes a run.
#include "experiment/meter.hpp"

#include "support/catch.hpp"
#include "support/run.hpp"

namespace nupi::test {
namespace {

struct Measured {
  std::vector<std::string> values;
  std::vector<std::string> output;
  std::uint64_t steps = 0;
};

Measured measure_run(const std::string& text, std::uint64_t seed = 1, const Bounds& bounds = {}) {
  const Measures measures(std::make_shared<const Model>(model_from_text(text)));
  Machine machine(measures.program, seed);
  Measured result;
  machine.log = [&](std::string_view line) { result.output.emplace_back(line); };
  Meter meter(measures, machine);
  machine.start(measures.model().main);
  meter.begin();
  const End end = meter.run(bounds);
  std::vector<Reading> readings;
  meter.read(end == End::Time ? bounds.until.value() : machine.now(), readings);
  for (const Reading& reading : readings) result.values.push_back(to_text(reading));
  result.steps = machine.steps();
  return result;
}

// Workers 1, 2 and 3 report at times 1, 2 and 3, and then rest.
constexpr const char* kWorkers = R"(
  observe report
  param N = 3
  fun double(x) = 2 * x
  fun clock() = now
  def Work(i) = after(i).Report(i)
  def Report(i) = report[i]<ok, 10 * i>.Rest(i)
  idle def Rest(i) = wake[i]().0
  def Main = par i in 1..N: Work(i)
)";

std::string value_of(const std::string& expression, const Bounds& bounds = {}) {
  return measure_run(kWorkers + ("measure m = " + expression), 1, bounds).values.at(0);
}

TEST_CASE("each form of measure has its value") {
  const auto [expression, value] = GENERATE(table<std::string, std::string>({
      {"count(Rest)", "3"},
      {"count(Rest(2))", "1"},
      {"count(Rest(4))", "0"},
      {"double(count(Rest)) / 4", "1.5"},
      {"sum([i * count(Rest(i)) for i in [0..9]])", "6"},
      {"sum([i * events(entered Rest(i)) for i in [2..9]])", "5"},
      {"sum([i * events(report[i]<_, 20>) + events(report[_]<ok, 10 * i>) for i in [0..9]])", "5"},
      {"sum([sum(t in report[i]<_, t>) for i in [2..9]])", "50"},
      {"sum([i for i in [0..9] if can wake[i]()])", "6"},
      {"now + clock()", "6"},
      {"steps", "6"},
      {"done and not deadlock", "true"},
      {"events(report[_]<_, _>)", "3"},
      {"events(report[_]<ok, 20>)", "1"},
      {"events(entered Rest)", "3"},
      {"events(entered Rest(N))", "1"},
      {"events(entered Work)", "0"},
      {"mean(t in report[_]<_, t>)", "20"},
      {"sum(i in report[i]<_, _>)", "6"},
      {"min(t in report[_]<_, t>)", "10"},
      {"max(t in report[_]<_, t>)", "30"},
      {"ever(count(Work) = 3)", "true"},
      {"ever(at Report(2))", "true"},
      {"ever(count(Report) = 2)", "false"},
      {"first_time(did report[2]<_, _>)", "2"},
      {"first_time(entered Rest)", "1"},
      {"sum([first_time(at Rest(i)) for i in [1..N]])", "6"},
      {"first_time(forall i in 1..N: at Rest(i))", "3"},
      {"first_time(exists i in [3, 2]: at Rest(i))", "2"},
      {"first_time(at Rest(1) and now > 1)", "2"},
      {"first_time(at Rest(1) and clock() > 2)", "3"},
      {"first_time(at Rest(1) and count(Work) = 1)", "2"},
      {"first_time(at Rest(1) and steps > 4)", "3"},
      {"first_time(at Rest(1) and not did report[1]<_, _>)", "2"},
      {"first_time(ever(at Report(1)) and at Report(3))", "3"},
      {"time_average(3 * count(Rest(1)))", "2"},
      {"first_time(can wake[3]())", "3"},
      {"first_time(can report[_]<_, 20>)", "2"},
      {"first_time(done)", "3"},
      {"first_time(ever(at Report(1)) and at Report(3))", "3"},
      {"time_average(count(Work))", "2"},
      {"time_average(count(Rest) < 2) * 3", "2"},
      {"forall i in 1..N: first_time(at Rest(i)) = i", "true"},
      {"ever(exists i in 1..N: at Rest(i) and at Work(i - 1))", "false"},
      {"sum([i * count(Rest(i)) for i in 1..5 if i != 2])", "4"},
      {"let n = count(Rest) in exists i in 1..3: i * n = 9", "true"},
      {"let k = N - 1 in first_time(at Rest(k))", "2"},
      {"at Work -> false", "true"},
      {"9007199254740992 + count(Rest(1))", "9007199254740993"},
  }));
  INFO(expression);
  CHECK(value_of(expression) == value);
}

TEST_CASE("a measure may have no value") {
  const auto [expression, value] = GENERATE(table<std::string, std::string>({
      {"first_time(count(Rest) = 4)", ""},
      {"first_time(count(Rest) = 4) + 1 > 0", ""},
      {"mean(t in report[4]<_, t>)", ""},
      {"sum(t in report[4]<_, t>)", "0"},
      {"steps / count(Work)", ""},
      {"if ever(deadlock) then first_time(deadlock) else 100", "100"},
      {"first_time(deadlock) < 5 and ever(deadlock)", "false"},
      {"first_time(deadlock) < 5 or deadlock", ""},
      {"time_average(max(t in report[_]<_, t>))", "15"},
  }));
  INFO(expression);
  CHECK(value_of(expression) == value);
  CHECK(value_of("time_average(1)", {.steps = 0}).empty());
}

TEST_CASE("a time average reaches to the bound, past the last step") {
  CHECK(value_of("time_average(count(Rest))", {.until = Time::decimal(2.5)}) == "0.8");
}

TEST_CASE("a measure of the wrong kind is an error") {
  CHECK_THROWS_WITH(value_of("mean(t in report[_]<t, _>)"), ContainsSubstring("needs a number"));
  CHECK_THROWS_WITH(value_of("ever(count(Work))"), ContainsSubstring("must be true or false"));
  CHECK_THROWS_WITH(value_of("[steps]"), ContainsSubstring("must be a number"));
  CHECK_THROWS_WITH(value_of("let n = count(Rest) in count(Rest(n))"), ContainsSubstring("cannot depend"));
}

TEST_CASE("measures agree with each other, and leave the run as it was") {
  const std::string model = R"(
    def Cell(i, n) = if n < 40 then (pass<i>.Either(i, n + 1) + pass(j).print<i, j>.Cell(i, n + 1) + tau@1.Cell(i, n + 1))
    def Either(i, n) = Left(i, n) + Left(i + 1, n) + (tau@1.0 | Left(i, n))
    def Left(i, n) = tau@2.(new c)(c<> | c().Cell(i % 3, n) | Spare(c))
    idle def Spare(c) = c(x).0
    def Main = par i in 1..9: Cell(i % 3, 0)
  )";
  const std::string measures = R"(
    measure cells = ever(count(Cell) != sum([count(Cell(i, _)) for i in 0..2]))
    measure lefts = ever(count(Left) > sum([count(Left(i, _)) for i in 0..3]) or (at Left(_, _) and not exists i in 0..3: at Left(i, _)))
    measure ghosts = ever(not at Left and exists i in 0..3: count(Left(i, _)) != 0)
    measure offers = ever(not (at Cell(1, _) -> can pass<1>) or (can pass<1> and not at Cell(1, _)))
    measure passes = events(pass<_>) = events(print<_, _>) and count(Spare) > 0
  )";
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Measured plain = measure_run(model, seed, {.until = {30, 0}});
    const Measured measured = measure_run(model + measures, seed, {.until = {30, 0}});
    REQUIRE(plain.output.size() > 20);
    CHECK(measured.output == plain.output);
    CHECK(measured.steps == plain.steps);
    CHECK(measured.values == std::vector<std::string>{"false", "false", "false", "false", "true"});
  }
}

}  // namespace
}  // namespace nupi::test
