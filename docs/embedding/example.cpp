// Loads a model from text, takes one step by hand, runs it to its end, and checks a formula. Then runs
// a bundled model.
#include <iostream>
#include <nupi.hpp>

int main() {
  const nupi::api::Source race{"race.pi", "def Main = flag<red> | flag<blue> | flag(winner).print<winner>"};
  try {
    nupi::api::Run run(race);
    for (const std::string& step : run.enabled()) std::cout << step << '\n';
    run.take(1);
    std::cout << run.run() << ": " << run.output().at(0) << '\n';

    for (const nupi::api::Result& result : nupi::api::verify(race, {"AF did print<red>"})) {
      std::cout << result.name << ' ' << result.verdict << " in " << result.trace.size() << " steps\n";
    }

    nupi::api::Run agents({"agents.pi", R"(import "pass_bdi/demo.pi")"});
    agents.run();
    std::cout << agents.output().back() << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what();
    return 1;
  }
}
