// The one source of chance: xoshiro256++ (Blackman and Vigna), seeded by SplitMix64. The sampling formulas
// are fixed here because those of the standard library differ from one implementation to the next.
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
  explicit Random(std::uint64_t seed) {
    for (std::uint64_t& word : state_) word = scramble(seed += 0x9E3779B97F4A7C15ULL);
  }

  std::uint64_t next() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17U;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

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

  // Uniform on [0, 1).
  double unit() { return static_cast<double>(static_cast<std::int64_t>(next() >> 11U)) * 0x1p-53; }
  double exponential() { return -std::log(1 - unit()); }
  // Box and Muller's method.
  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * unit());
  }

 private:
  std::array<std::uint64_t, 4> state_{};
};

}  // namespace nupi
