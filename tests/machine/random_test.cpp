#include "machine/random.hpp"

#include "support/catch.hpp"

TEST_CASE("the first draws of successive streams are exponential, tail included") {
  constexpr int kDraws = 2'000'000;
  constexpr auto kPoints = std::to_array<double>({0.01, 0.06, 0.3, 1, 2, 4, 7, 7.7, 9, 11});
  std::array<int, kPoints.size()> above{};
  nupi::Random random(1);
  for (int stream = 0; stream < kDraws; ++stream) {
    random = random.stream(stream);
    const double x = random.exponential();
    for (std::size_t i = 0; i < kPoints.size() && x > kPoints[i]; ++i) ++above[i];
  }
  for (std::size_t i = 0; i < kPoints.size(); ++i) {
    const double chance = std::exp(-kPoints[i]);
    CAPTURE(kPoints[i], above[i]);
    CHECK(std::abs(above[i] - kDraws * chance) < 4 * std::sqrt(kDraws * chance * (1 - chance)));
  }
}
