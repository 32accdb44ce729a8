// Simulated time, in fixed point, so that sums of decimal delays are exact.
#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>

#include "machine/random.hpp"

namespace nupi {

struct Time {
  static constexpr std::int64_t kBillion = 1'000'000'000;
  static constexpr std::int64_t kParts = kBillion * kBillion;  // Of a unit.
  static constexpr std::int64_t kLastUnit = 4 * kParts;        // Later times all count as this one: never.

  std::int64_t units = 0;
  std::int64_t parts = 0;

  static constexpr Time never() { return {kLastUnit, 0}; }

  // The nearest time to a number of 0 or more.
  static Time real(double time) {
    if (time >= static_cast<double>(kLastUnit)) return never();
    const auto units = static_cast<std::int64_t>(time);
    return {units,
            static_cast<std::int64_t>((time - static_cast<double>(units)) * static_cast<double>(kParts))};
  }

  // The same, but a number that is a decimal of nine places, but for rounding, is exactly that decimal.
  static Time decimal(double time) {
    const Time exact = real(time);
    const std::int64_t rest = exact.parts % kBillion;
    const auto error = static_cast<double>(std::min(rest, kBillion - rest));
    return error <= std::max(1e-12, time * 1e-15) * static_cast<double>(kParts) ? exact.to_nine_places()
                                                                                : exact;
  }

  [[nodiscard]] Time to_nine_places() const {
    return Time{units, 0} + Time{0, (parts + kBillion / 2) / kBillion * kBillion};
  }

  [[nodiscard]] double value() const {
    // One division of two exact numbers gives the double that the decimal would be read as.
    constexpr std::int64_t kExactUnits = 9'000'000;
    if (units < kExactUnits && parts % kBillion == 0) {
      const std::int64_t billionths = units * kBillion + parts / kBillion;
      return static_cast<double>(billionths) / kBillion;
    }
    return static_cast<double>(units) + static_cast<double>(parts) / static_cast<double>(kParts);
  }

  // When the next step comes, at this rate.
  [[nodiscard, gnu::always_inline]] Time after_a_wait(double rate, Random& random) const {
    return *this + real(random.exponential() / rate);
  }

  [[nodiscard]] double roughly() const {
    return static_cast<double>(units) + static_cast<double>(parts) * (1 / static_cast<double>(kParts));
  }

  // Whether this is no later than `moment`, to nine places.
  [[nodiscard]] bool due_by(Time moment) const { return *this < moment + Time{0, kBillion / 2}; }

  friend constexpr Time operator+(Time a, Time b) {
    const std::int64_t carry = a.parts + b.parts >= kParts ? 1 : 0;
    const std::int64_t whole = a.units + b.units + carry;
    return whole >= kLastUnit ? never() : Time{whole, a.parts + b.parts - carry * kParts};
  }
  friend constexpr Time operator-(Time a, Time b) {
    const std::int64_t borrow = a.parts < b.parts ? 1 : 0;
    return {a.units - b.units - borrow, a.parts - b.parts + borrow * kParts};
  }
  auto operator<=>(const Time&) const = default;
  // The same order without a branch, for a heap, where the processor could not guess it.
  [[nodiscard]] bool precedes(Time other) const {
    return units - (parts < other.parts ? 1 : 0) < other.units;
  }
};

}  // namespace nupi
