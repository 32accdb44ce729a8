#include "machine/random.hpp"

namespace nupi {

const Random::Ziggurat Random::kZiggurat;

Random::Ziggurat::Ziggurat() {
  constexpr double kTailStart = 7.69711747013104972;  // The one that makes 256 layers end at the top.
  const double area = (kTailStart + 1) * std::exp(-kTailStart);
  edges[0] = kTailStart + 1;
  edges[1] = kTailStart;
  for (std::size_t i = 2; i < kLayers; ++i)
    edges[i] = -std::log(std::exp(-edges[i - 1]) + area / edges[i - 1]);
}

double Random::exponential_at_edge(std::size_t layer, double x) {
  if (layer == 0) return kZiggurat.edges[1] + exponential();  // The tail has no memory.
  const double height =
      std::lerp(std::exp(-kZiggurat.edges[layer]), std::exp(-kZiggurat.edges[layer + 1]), unit());
  return height < std::exp(-x) ? x : exponential();
}

}  // namespace nupi
