#include <algorithm>

#include "dialects/dialects.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/targets.hpp"
#include "support/catch.hpp"

namespace nupi::fuzz {
namespace {

TEST_CASE("each fuzz target accepts most of its seeds, and survives a change to each") {
  for (const Target& target : targets()) {
    const Seeds seeds = target.seeds();
    std::size_t accepted = 0;
    for (const std::string& seed : seeds) {
      INFO(target.name << ":\n" << seed);
      CHECK_NOTHROW(accepted += target.read(seed));
      CHECK_NOTHROW(target.read(mutated(seed, static_cast<unsigned>(seed.size()))));
    }
    INFO(target.name);
    CHECK(accepted * 2 > seeds.size());
  }
}

TEST_CASE("each dialect has a fuzz target") {
  for (const Dialect& dialect : dialects())
    CHECK(std::ranges::count(targets(), dialect.name, &Target::name) == 1);
}

}  // namespace
}  // namespace nupi::fuzz
