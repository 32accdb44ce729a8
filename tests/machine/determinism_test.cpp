// A run depends on the model and the seed, and on nothing else.
#include "machine/machine.hpp"
#include "program/compile.hpp"
#include "support/catch.hpp"
#include "support/random_model.hpp"
#include "support/run.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

constexpr std::uint32_t kModels = 500;
constexpr std::uint64_t kSteps = 200;

using Driver = End (*)(Machine&);

End straight(Machine& machine) { return machine.run({.steps = kSteps}); }

// The logged lines, and how and when the run ended.
std::string story(const std::string& text, std::uint64_t seed, Driver drive) {
  const auto model = std::make_shared<const Model>(model_from_text(text));
  Machine machine(compile(model), seed);
  std::string told;
  machine.log = [&](std::string_view line) { told.append(line).append("\n"); };
  machine.start(model->main);
  const End end = drive(machine);
  return told.append(name_of(end)) + " " + std::to_string(machine.steps()) + " " +
         std::to_string(machine.now());
}

void check_same_as_straight(Driver drive) {
  for (const std::uint32_t seed : seeds(kModels)) {
    const std::string text = random_model(seed);
    INFO("random model " << seed << ":\n" << text);
    CHECK(story(text, 1, drive) == story(text, 1, straight));
  }
}

// Does something to the machine before each step.
End stepwise(Machine& machine, void (*between)(Machine&)) {
  End end = End::Steps;
  while (end == End::Steps && machine.steps() < kSteps) {
    between(machine);
    end = machine.run({.steps = machine.steps() + 1});
  }
  return end;
}

TEST_CASE("the same seed gives the same run") { check_same_as_straight(straight); }

TEST_CASE("another seed mostly gives another run") {
  std::uint32_t different = 0;
  for (const std::uint32_t seed : seeds(kModels))
    if (story(random_model(seed), 1, straight) != story(random_model(seed), 2, straight)) ++different;
  CHECK(different > kModels / 2);
}

TEST_CASE("collecting garbage never changes a run") {
  check_same_as_straight(
      [](Machine& machine) { return stepwise(machine, [](Machine& m) { m.collect_garbage(); }); });
}

TEST_CASE("a copy of a machine goes on as the original would") {
  check_same_as_straight(
      [](Machine& machine) { return stepwise(machine, [](Machine& m) { m = Machine(m); }); });
}

TEST_CASE("a machine that is assigned to a relative leaves no trace of it") {
  check_same_as_straight([](Machine& machine) {
    Machine earlier = machine;
    Machine later = machine;
    later.log = nullptr;
    later.run({.steps = kSteps / 2});
    later = earlier;
    later.run({.steps = kSteps / 2});
    machine = later;
    return straight(machine);
  });
}

// With an observer, each step goes the general way.
End watched(Machine& machine) {
  Observer idle;
  machine.observer = &idle;
  const End end = straight(machine);
  machine.observer = nullptr;
  return end;
}

TEST_CASE("the quick ways to take a step give the run that the general way does") {
  check_same_as_straight(watched);
}

TEST_CASE("reactions give the run that their code would") {
  for (std::uint32_t seed = 0; seed < kModels; ++seed) {
    const std::string text = random_network(seed);
    INFO(text);
    const std::string expected = story(text, seed, watched);
    CHECK(story(text, seed, straight) == expected);
    CHECK(story(text, seed, [](Machine& machine) { return stepwise(machine, [](Machine&) {}); }) == expected);
  }
}

}  // namespace
}  // namespace nupi::test
