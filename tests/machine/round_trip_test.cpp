// Printing a model and loading it again keeps its meaning, right down to the run that each seed gives.
#include "analysis/show.hpp"
#include "support/case_file.hpp"
#include "support/catch.hpp"
#include "support/random_model.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

void check_round_trip(Model model) {
  const Runner original(std::move(model));
  for (const Notation notation : {Notation::Text, Notation::Unicode}) {
    const std::string text = show(original.model(), notation);
    INFO("shown as:\n" << text);
    const Runner again(model_from_text(text));
    CHECK(show(again.model(), notation) == text);
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      const Run expected = original.run(seed, {.steps = 50});
      const Run found = again.run(seed, {.steps = 50});
      CHECK(found.outcome() == expected.outcome());
      CHECK(found.time == expected.time);
    }
  }
}

TEST_CASE("each case means the same once it is shown") {
  for (const Case& example : all_cases()) {
    INFO(example.name);
    if (example.errors.empty() && example.seeds > 1)
      check_round_trip(load_model(example.input(), example.options));
  }
}

TEST_CASE("random models mean the same once they are shown") {
  for (const std::uint32_t seed : seeds(300)) {
    const std::string text = random_model(seed);
    INFO(text);
    check_round_trip(model_from_text(text));
  }
}

}  // namespace
}  // namespace nupi::test
