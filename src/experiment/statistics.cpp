#include "experiment/statistics.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <map>

namespace nupi {
namespace {

constexpr double kTail = 0.025;
constexpr std::uint64_t kFirstLook = 100;

// Quantiles take microseconds each, and a series asks for the same few again and again.
template <class Key, class Work>
auto remembered(const Key& key, const Work& work) {
  constexpr std::size_t kMostKept = 100'000;
  thread_local std::map<Key, decltype(work())> known;
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() == kMostKept) known.clear();
  return known[key] = work();
}

double t_quantile(std::uint64_t n) {
  return remembered(n,
                    [n] { return quantile(boost::math::students_t(static_cast<double>(n - 1)), 1 - kTail); });
}

std::pair<double, double> binomial_interval(double trials, double successes) {
  return remembered(std::pair(trials, successes), [=] {
    return std::pair(boost::math::binomial::find_lower_bound_on_p(trials, successes, kTail),
                     boost::math::binomial::find_upper_bound_on_p(trials, successes, kTail));
  });
}

}  // namespace

Estimate Moments::estimate() const {
  if (n_ == 0) return {};
  const auto n = static_cast<long double>(n_);
  const auto [sum, squares, cubes] = sums();
  const long double total = origin_ * n + sum;
  const double mean = sum == 0 ? origin_ : static_cast<double>(total / n);
  Estimate estimate{n_, all_truths_, mean};
  if (n_ > 1) estimate.sd = std::sqrt(std::max(0.0L, squares - sum * sum / n) / (n - 1));
  if (all_truths_) {
    std::tie(estimate.low, estimate.high) =
        binomial_interval(static_cast<double>(n_), static_cast<double>(total));
  } else if (estimate.sd) {
    const double half_width = t_quantile(n_) * *estimate.sd / std::sqrt(static_cast<double>(n_));
    estimate.low = mean - half_width;
    estimate.high = mean + half_width;
  }
  return estimate;
}

// Cochran's rule for skewed data, with twice his factor, since a short sample understates its skew. Values
// that are all the same may only have missed a rare event so far.
double Moments::values_needed() const {
  constexpr double kFewest = 50;
  constexpr double kWithoutSpread = 1000;
  if (all_truths_) return kFewest;
  const auto n = static_cast<long double>(n_);
  const auto [sum, squares, cubes] = sums();
  const long double mean = sum / n;
  const long double variance = squares / n - mean * mean;
  if (variance <= 0) return kWithoutSpread;
  const long double third = cubes / n - 3 * mean * variance - mean * mean * mean;
  return kFewest * (1 + static_cast<double>(third * third / (variance * variance * variance)));
}

StoppingRule::StoppingRule(const Experiment& experiment)
    : experiment_(experiment),
      moments_(experiment.precision.size()),
      wanted_(std::min(kFirstLook, experiment.runs)) {}

void StoppingRule::add(const RunRecord& record) {
  for (std::size_t i = 0; i < moments_.size(); ++i) moments_[i].add(record.finals[i]);
  failed_ |= record.ending == Ending::Error;
  if (++seen_ == wanted_) look();
}

void StoppingRule::look() {
  bool narrow = true;
  double shortfall = 1;
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    const double target = experiment_.precision[i];
    if (target == 0) continue;
    const Estimate estimate = moments_[i].estimate();
    narrow &= static_cast<double>(estimate.n) >= moments_[i].values_needed() && estimate.within(target);
    if (estimate.low)
      shortfall = std::max(shortfall, std::pow((*estimate.high - *estimate.low) / 2 / target, 2));
  }
  // More runs cannot mend a model that fails.
  if (failed_ || (std::exchange(was_narrow_, narrow) && narrow)) {
    expected_ = seen_;
    return;
  }
  wanted_ = std::min(seen_ + seen_ / 4, experiment_.runs);
  constexpr double kOvershoot = 1.4;  // Half a look to reach the target, and one to confirm it.
  const double guess = static_cast<double>(seen_) * shortfall * kOvershoot;
  expected_ = narrow ? 0 : static_cast<std::uint64_t>(std::min(guess, static_cast<double>(experiment_.runs)));
}

}  // namespace nupi
