// Means and probabilities with 95% intervals, and the rule for when there are runs enough.
#pragma once

#include <cmath>

#include "experiment/experiment.hpp"
#include "experiment/record.hpp"

namespace nupi {

// One value has no spread, so its mean has no interval.
struct Estimate {
  std::uint64_t n = 0;
  bool is_probability = false;
  std::optional<double> mean;
  std::optional<double> sd;
  std::optional<double> low;
  std::optional<double> high;

  // Whether the interval is at most twice `half_width` long.
  [[nodiscard]] bool within(double half_width) const { return low && *high - *low <= 2 * half_width; }
};

// The result depends on the order of the readings, in its last bits.
class Moments {
 public:
  // Leaves out a reading that has no value.
  void add(const Reading& reading) {
    const std::optional<double> value = as_number(reading);
    if (!value) return;
    if (n_++ == 0) origin_ = *value;
    all_truths_ &= std::holds_alternative<bool>(reading);
    const double deviation = *value - origin_;
    if (std::abs(deviation) < kNear && std::holds_alternative<std::int64_t>(reading)) {
      near_.add(deviation);
    } else {
      far_.add(static_cast<long double>(*value) - origin_);
    }
  }

  // Student's t interval, or Clopper and Pearson's if all the readings were true or false.
  [[nodiscard]] Estimate estimate() const;
  // How many values it takes, going by these, before that interval covers as often as it should.
  [[nodiscard]] double values_needed() const;

 private:
  // Of the deviations from the first value, so that a large mean does not swamp a small spread.
  template <class Number>
  struct Sums {
    void add(Number deviation) {
      sum += deviation;
      squares += deviation * deviation;
      cubes += deviation * deviation * deviation;
    }

    Number sum = 0;
    Number squares = 0;
    Number cubes = 0;
  };
  // Long doubles are slow, and a double holds the squares of a billion whole numbers this small exactly.
  static constexpr double kNear = 2048;

  [[nodiscard]] Sums<long double> sums() const {
    return {far_.sum + near_.sum, far_.squares + near_.squares, far_.cubes + near_.cubes};
  }

  Sums<long double> far_;
  Sums<double> near_;
  double origin_ = 0;
  std::uint64_t n_ = 0;
  bool all_truths_ = true;
};

// Says how many runs one point needs to reach the experiment's precision.
//
// Stopping as soon as an interval is narrow favours samples whose spread is too small by chance, and their
// intervals miss too often. So the rule looks first at 100 runs and then after each further quarter, trusts
// no interval on fewer values than it needs, and stops only when two looks in a row agree.
class StoppingRule {
 public:
  explicit StoppingRule(const Experiment& experiment);

  // The rule must see the runs in order, until it wants no more.
  [[nodiscard]] std::uint64_t wanted() const { return wanted_; }
  void add(const RunRecord& record);
  // A guess at the final number.
  [[nodiscard]] std::uint64_t expected() const { return std::max(expected_, wanted_); }

 private:
  void look();

  const Experiment& experiment_;
  std::vector<Moments> moments_;
  std::uint64_t seen_ = 0;
  std::uint64_t wanted_;
  std::uint64_t expected_ = 0;
  bool was_narrow_ = false;
  bool failed_ = false;
};

}  // namespace nupi
