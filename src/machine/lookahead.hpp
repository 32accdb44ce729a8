// Among many enabled steps, a random one misses the cache in the list of ports, at its port, in the port's
// queue and at its frames. A few steps hardly change the picks of those after them, so each of these is
// fetched some steps ahead. A wrong guess costs only time.
#pragma once

#include "machine/soup.hpp"

namespace nupi {

class Lookahead {
 public:
  // With few steps to choose from, or few processes, all that they need is in the cache.
  static bool is_worthwhile(const Soup& soup) {
    constexpr std::uint64_t kManySteps = 8192;
    constexpr std::size_t kManyBytes = std::size_t{512} << 10U;
    return soup.ports.instant_steps() > kManySteps && soup.frames.arena().bytes_in_use() > kManyBytes;
  }

  // Call it before each step, which has this number.
  void fetch(const Soup& soup, const Random& random, std::uint64_t step);

 private:
  static constexpr std::uint64_t kGap = 4;  // The steps from one fetch to the next that needs it.

  // A step that is likely to come, and the random numbers that will pick its parties.
  struct Forecast {
    NameId port = kSilent;
    Random random{0};
  };

  std::array<Forecast, 4 * kGap> forecasts_;
};

}  // namespace nupi
