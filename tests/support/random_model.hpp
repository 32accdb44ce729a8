// Random models for property tests.
#pragma once

#include <cstdint>
#include <string>

namespace nupi::test {

// The text of a small model that loads and makes no run-time error. Between them, the seeds use every form
// of process. A model has timers or rates but never both, so its state graph is exact, if not always finite.
// The same seed gives the same text on every system.
std::string random_model(std::uint32_t seed);

// Species A, B, C and D, whose steps are mostly reactions, on one to ten rated ports. Some share a rate or a
// channel, or meet their own kind. Timers, instant steps and single processes may come between.
std::string random_network(std::uint32_t seed);

}  // namespace nupi::test
