// The search finds the graph that the cases, closed forms and the reference say, and the simulator stays in
// it.
#include "space/searched.hpp"
#include "space/walker.hpp"
#include "support/case_file.hpp"
#include "support/random_model.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

Model workload(const std::string& name, std::vector<std::string> settings) {
  return load_model({NUPI_SOURCE_DIR "/tools/bench/workloads/" + name + ".pi"},
                    {.settings = std::move(settings)});
}

std::uint64_t states_of(const std::string& name, std::vector<std::string> settings) {
  const Searched searched(workload(name, std::move(settings)));
  REQUIRE(searched.search.complete());
  return searched.search.states();
}

// Follows one run for as long as it stays in the part that was expanded.
void check_run_is_path(Searched& searched, Walker& walker, std::uint64_t seed) {
  constexpr int kMostSteps = 30;
  Machine machine(searched.universe.program, seed);
  machine.untimed = searched.universe.untimed;
  machine.start(searched.model->main);
  StateId state = walker.locate(machine, {});
  REQUIRE(state == 0);
  for (int taken = 0; taken < kMostSteps && state < searched.search.expanded(); ++taken) {
    const auto targets = searched.search.edges().from(state);
    const std::optional<Step> step = machine.pick();
    REQUIRE(step.has_value() == !targets.empty());
    if (!step) return;
    machine.take(*step);
    if (seed % 2 == 0) machine.collect_garbage();
    state = walker.locate(machine, {});
    REQUIRE(std::ranges::count(targets, state) > 0);
  }
}

TEST_CASE("each case has the states and deadlocks that it says") {
  for (const Case& example : all_cases()) {
    if (!example.states) continue;
    INFO(example.name);
    const Searched searched(load_model(example.input(), example.options));
    CHECK(searched.search.complete());
    CHECK(searched.search.states() == *example.states);
    CHECK(searched.search.deadlocks() == example.deadlocks.value_or(0));
  }
}

TEST_CASE("the workloads have the sizes that their comments give") {
  CHECK(states_of("philosophers", {"N=7"}) == 2186);
  CHECK(states_of("pipeline", {"N=7"}) == 2187);
  CHECK(states_of("crowd", {}) == 5151);
  // Each of k busy servers is in one of two phases with a client of its own.
  CHECK(states_of("pool", {"N=4", "K=3"}) == 1 + (3 * 4 * 2) + (3 * 12 * 4) + (24 * 8));
  for (const auto& [seats, states] : {std::pair(2, 5U), {3, 10}, {4, 23}, {5, 50}})
    CHECK(states_of("round_table", {"N=" + std::to_string(seats)}) == states);
}

TEST_CASE("random models have the reference's states, deadlocks and transitions") {
  const bool untimed = GENERATE(false, true);
  std::size_t compared = 0;
  for (const std::uint32_t seed : seeds(150)) {
    CAPTURE(seed);
    compared += check_against_reference(random_model(seed), 150, untimed) ? 1 : 0;
  }
  CHECK(compared > 40);
}

TEST_CASE("hundreds of bystanders change no count") {
  const auto counts = [](const std::string& text, bool untimed) {
    const Searched searched(model_from_text(text), {.max_states = 200}, untimed);
    const Search& search = searched.search;
    return std::tuple(search.states(), search.transitions(), search.deadlocks(), search.error().has_value());
  };
  for (const std::uint32_t seed : seeds(40)) {
    std::string text = random_model(seed);
    CAPTURE(seed, text);
    const auto alone = counts(text, seed % 4 == 0);
    text.replace(text.find("def Main"), 8, "def Model");
    // They come before the model's molecules or after, so that either may be the ones with bits.
    text += "\nidle def Bystander(i) = aside[i]()\ndef Crowd = par i in 1..400: Bystander(i)\ndef Main = ";
    CHECK(counts(text + (seed % 2 == 0 ? "Model | Crowd" : "Crowd | Model"), seed % 4 == 0) == alone);
  }
}

TEST_CASE("a value that doubles stops the search within its memory") {
  Universe universe(compile(std::make_shared<const Model>(
                        model_from_text("def Grow(xs) = tau.Grow([xs, xs])\ndef Main = Grow([])"))),
                    {}, false, {.memory = std::size_t{1} << 28U});
  Search search(universe, {});
  while (search.advance()) {
  }
  CHECK(search.cutoff() == Cutoff::Memory);
  CHECK(universe.bytes() < universe.limits.memory / 4);
}

TEST_CASE("a level with millions of steps past the limit on states is left out") {
  const unsigned jobs = GENERATE(1, 3);
  const Searched searched(model_from_text("def Main = par i in 1..90: tau.never[i]()"),
                          {.jobs = jobs, .max_states = 130'000});
  CHECK(searched.search.cutoff() == Cutoff::States);
  // Up to two of the 90 have stepped. The 117,480 states with three lead to too many.
  CHECK(searched.search.states() == 1 + 90 + 90 * 89 / 2);
  CHECK(searched.search.transitions() == 90 + 90 * 89 + 90 * 89 * 88 / 2);
}

TEST_CASE("every simulated run is a path of the graph") {
  for (const std::uint32_t seed : seeds(150)) {
    const std::string text = random_model(seed);
    CAPTURE(seed, text);
    Searched searched(model_from_text(text), {.max_states = 500}, seed % 4 == 0);
    if (searched.search.error()) {
      CHECK(searched.search.error()->diagnostic.code == "no-exact-graph");
      continue;
    }
    Walker walker(searched.search);
    for (std::uint64_t run = 1; run <= 8; ++run) check_run_is_path(searched, walker, run);
  }
}

TEST_CASE("the counts are the same on any number of threads, also when the search is cut off") {
  const auto counts = [](const Searched& searched) {
    const Search& search = searched.search;
    return std::tuple(search.states(), search.transitions(), search.deadlocks(), search.levels());
  };
  const std::uint64_t most = GENERATE(UINT64_MAX, 1500);
  for (const std::string name : {"philosophers", "pool", "round_table"}) {
    INFO(name);
    const std::vector<std::string> size{name == "pool" ? "N=4" : name == "round_table" ? "N=10" : "N=8"};
    const Searched alone(workload(name, size), {.max_states = most});
    for (const unsigned jobs : {2, 5})
      CHECK(counts(Searched(workload(name, size), {.jobs = jobs, .max_states = most})) == counts(alone));
  }
  for (const std::uint32_t seed : seeds(20)) {
    CAPTURE(seed);
    const Searched alone(model_from_text(random_model(seed)), {.max_states = 3000}, true);
    CHECK(counts(Searched(model_from_text(random_model(seed)), {.jobs = 3, .max_states = 3000}, true)) ==
          counts(alone));
  }
}

}  // namespace
}  // namespace nupi::test
