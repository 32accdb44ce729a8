// The one source of chance: SplitMix64 (Steele, Lea and Flood, 2014). The sampling formulas are fixed here
// because those of the standard library differ from one implementation to the next.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace nupi {

// SplitMix64's finaliser: nearby inputs give unrelated outputs.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBULL;
  return x ^ (x >> 31U);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : key_(scramble(seed + kGamma)), state_(key_) {}

  // Each step of a run has a stream of its own, so the choices of later steps can be foreseen.
  [[nodiscard]] Random stream(std::uint64_t number) const {
    Random random = *this;
    random.state_ = key_ + number * kStreamGap;
    return random;
  }
  std::uint64_t next() { return scramble(state_ += kGamma); }

  // Uniform on 0..bound-1, with no bias (Lemire's method). A bound of 1 uses no randomness.
  std::uint64_t below(std::uint64_t bound) {
    if (bound == 1) return 0;
    for (;;) {
      const __uint128_t product = static_cast<__uint128_t>(next()) * bound;
      const auto low = static_cast<std::uint64_t>(product);
      if (low >= bound || low >= (0 - bound) % bound) [[likely]]
        return static_cast<std::uint64_t>(product >> 64U);
    }
  }

  // The same, but a small change in a large bound seldom changes the result.
  static constexpr std::uint64_t kSteadyFrom = 1024;
  std::uint64_t steadily_below(std::uint64_t bound) {
    if (bound < kSteadyFrom) return below(bound);
    const std::uint64_t rounded = (bound | (std::bit_floor(bound) / 32 - 1)) + 1;
    for (;;) {
      if (const std::uint64_t number = below(rounded); number < bound) return number;
    }
  }

  // Uniform on [0, 1).
  double unit() { return fraction(next()); }
  // With a mean of 1, by Marsaglia and Tsang's ziggurat, which seldom needs a logarithm.
  [[gnu::always_inline]] double exponential() {
    const std::uint64_t bits = next();
    const std::size_t layer = bits % kLayers;
    const double x = fraction(bits) * kZiggurat.edges[layer];
    if (x < kZiggurat.edges[layer + 1]) [[likely]]
      return x;
    // Through a copy, so that the caller's generator can stay in registers.
    Random copy = *this;
    const double result = copy.exponential_at_edge(layer, x);
    state_ = copy.state_;
    return result;
  }
  // Box and Muller's method.
  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * unit());
  }

 private:
  static constexpr std::size_t kLayers = 256;
  // Layers of equal area under exp(-x), widest first. The first includes the tail.
  struct Ziggurat {
    Ziggurat();
    std::array<double, kLayers + 1> edges{};
  };
  static const Ziggurat kZiggurat;

  static double fraction(std::uint64_t bits) {
    return static_cast<double>(static_cast<std::int64_t>(bits >> 11U)) * 0x1p-53;
  }
  [[gnu::cold]] double exponential_at_edge(std::size_t layer, double x);

  static constexpr std::uint64_t kGamma = 0x9E3779B97F4A7C15ULL;
  static constexpr std::uint64_t kStreamGap = 0xD1342543DE82EF95ULL;

  std::uint64_t key_;
  std::uint64_t state_;
};

}  // namespace nupi
