// The quick ways through a batch give the records that the plain way does.
#include "experiment/runner.hpp"

#include "analysis/load.hpp"
#include "support/catch.hpp"
#include "support/random_model.hpp"
#include "support/seeds.hpp"

namespace nupi {
namespace {

constexpr std::uint64_t kRuns = 4;

// With `fresh`, each run has a runner of its own, which can carry nothing over.
std::vector<RunRecord> records(const std::string& model, const Experiment& experiment,
                               const std::string& stop, bool fresh) {
  LoadOptions options;
  if (!stop.empty()) options.measures = {stop};
  const Loaded loaded = load({"network.pi", model}, options);
  std::optional<Runner> runner;
  std::vector<RunRecord> all(kRuns);
  for (std::uint64_t task = 0; task < kRuns; ++task) {
    if (fresh || !runner) runner.emplace(experiment, loaded.model);
    runner->run(task, {}, all[task]);
    REQUIRE(all[task].error.empty());
  }
  return all;
}

TEST_CASE("series of counts are the same, however their reactions are taken") {
  for (const std::uint32_t seed : test::seeds(200)) {
    const std::string model = test::random_network(seed) + "measure x = count(A)\nmeasure y = count(B)\n";
    INFO(model);
    Experiment experiment{.measures = {"x", "y"}, .seed = seed, .runs = kRuns, .steps = 1500};
    experiment.sample = std::array{0.01, 0.25, 1.5}[seed % 3];
    if (seed % 5 != 0 || seed % 3 == 0) experiment.until = 6;
    // This condition must hear each message, so every step runs its code.
    const auto expected = records(model, experiment, "did print<7>", true);
    CHECK(records(model, experiment, "", false) == expected);
    CHECK(records(model, experiment, "count(A) < 0", false) == expected);
  }
}

}  // namespace
}  // namespace nupi
