// Stepping, undoing, replaying and printing the state, on random models.
#include "stepper/network.hpp"
#include "stepper/sessions.hpp"
#include "stepper/why.hpp"
#include "support/random_model.hpp"

namespace nupi::test {
namespace {

constexpr std::uint32_t kModels = 400;
constexpr std::uint64_t kSteps = 40;

// Returns the state at each position.
Texts wander(Stepper& stepper, Random random) {
  Texts states{state_of(stepper)};
  while (states.size() <= kSteps && stepper.machine().can_step()) {
    const std::uint64_t choice = random.below(12);
    if (choice == 0 && stepper.machine().soup().ports.instant_steps() == 0) {
      stepper.wait(stepper.machine().time() + Time::decimal(0.3));
    } else if (choice == 1 && states.size() % 4 == 0) {
      stepper.add("tau.print<added>");
    } else if (choice < 5) {
      stepper.run({.steps = 1});
    } else {
      take_number(stepper, 1 + random.below(Moves(stepper.scene()->machine()).size()));
    }
    states.push_back(state_of(stepper));
  }
  return states;
}

TEST_CASE("random steps, with undoing between them, are those of a plain run") {
  const std::uint32_t number = GENERATE(range(0U, kModels));
  const std::string model = random_model(number);
  INFO(model);
  const Run run = Runner(model_from_text(model)).run(number, {.steps = kSteps});
  Stepper stepper = stepper_for(model, number);
  for (Random random(number); stepper.position() < run.steps;) {
    stepper.seek(stepper.position() - random.below(std::min<std::uint64_t>(stepper.position(), 3) + 1));
    const std::uint64_t steps = std::min(1 + random.below(8), run.steps - stepper.position());
    REQUIRE(stepper.run({.steps = steps}).reason == Stepper::Stop::Reason::Steps);
  }
  CHECK(Texts(stepper.world().output.begin(), stepper.world().output.end()) == run.output);
  CHECK(stepper.machine().now() == run.time);
  if (run.end != "steps")
    CHECK((!stepper.machine().can_step() && name_of(stepper.machine().ending()) == run.end));
}

TEST_CASE("undo, redo, replay and reload come to the same states") {
  const std::uint32_t number = GENERATE(range(0U, kModels));
  const std::string model = random_model(number);
  INFO(model);
  Stepper stepper = stepper_for(model, number, number % 5 == 0);
  const Texts states = wander(stepper, Random(number));
  Stepper replay = replayed(stepper, model);
  CHECK(trace_of(replay) == trace_of(stepper));
  CHECK_FALSE(replay.reload());
  for (std::size_t position = states.size(); position-- > 0;) {
    stepper.seek(position);
    replay.seek(position);
    REQUIRE(state_of(stepper) == states[position]);
    REQUIRE(state_of(replay) == states[position]);
  }
}

TEST_CASE("the printed state loads, and has as many steps, or ends in the same way") {
  const std::uint32_t number = GENERATE(range(0U, kModels));
  const std::string model = random_model(number);
  Stepper stepper = stepper_for(model, number);
  stepper.run({.steps = number % 12});
  const std::string text = model + "\ndef Present =\n" + state_of(stepper);
  INFO(text);
  const Stepper::Setup setup{{"m.pi", text}, {.main = "Present"}};
  const Stepper again(setup, std::make_shared<const Model>(load_model(setup.input, setup.options)));
  CHECK(enabled(again).size() == enabled(stepper).size());
  if (!stepper.machine().can_step()) CHECK(again.machine().ending() == stepper.machine().ending());
}

TEST_CASE("each process has an identity of its own, and each offer an explanation") {
  const std::uint32_t number = GENERATE(range(0U, kModels));
  INFO(random_model(number));
  Stepper stepper = stepper_for(random_model(number), number);
  stepper.run({.steps = number % kSteps});
  const auto scene = stepper.scene();
  std::set<std::string> seen;
  for (const Network::Node& node : network_of(*scene).nodes) {
    CHECK(seen.insert(node.id).second);
    CHECK(why(*scene, node.process).size() > std::min<std::size_t>(scene->offers(node.process).size(), 20));
  }
}

}  // namespace
}  // namespace nupi::test
