#include "experiment/count_series.hpp"

namespace nupi {

CountSeries::CountSeries(const Measures& measures) {
  for (const GaugeId root : measures.roots) {
    const Gauge& gauge = measures.gauges[root];
    if (gauge.kind == ExprKind::Count && gauge.index == kNone)
      heads_.push_back(measures.model().terms.exprs[gauge.expr].target);
  }
  if (heads_.size() < measures.roots.size()) heads_.clear();
}

// Samples are evenly spaced, so each reaction's place among them can be guessed, and no guess waits for
// another. Returns how many samples lie before the last reaction.
std::size_t CountSeries::place_reactions(std::span<const Time> times) {
  const double span = (times.back() - times.front()).roughly();
  const double density = span > 0 ? static_cast<double>(times.size() - 1) / span : 0;
  const auto first_sample_after = [&, start = times.front().roughly()](Time time) {
    const auto guess = static_cast<std::int64_t>((time.roughly() - start) * density + 1);
    auto sample = static_cast<std::size_t>(std::clamp<std::int64_t>(guess, 0, std::ssize(times) - 1));
    while (times[sample].precedes(time)) ++sample;
    while (sample > 0 && !times[sample - 1].precedes(time)) --sample;
    return sample;
  };
  const std::size_t samples = first_sample_after(burst_.times[burst_.size - 1]);
  if (samples == 0) return 0;
  reactions_before_.assign(samples + 1, 0);
  for (std::uint32_t i = 0; i < burst_.size; ++i)
    reactions_before_[first_sample_after(burst_.times[i])] = i + 1;
  std::uint32_t latest = 0;
  for (std::uint32_t& reactions : reactions_before_) reactions = latest = std::max(latest, reactions);
  return samples;
}

std::size_t CountSeries::read_ahead(Machine& machine, std::uint64_t last_step, std::span<const Time> times,
                                    std::vector<Reading>& readings) {
  if (heads_.empty() || times.empty()) return 0;
  machine.run_burst({last_step, times.back()}, burst_);
  if (burst_.size == 0) return 0;

  const std::size_t samples = place_reactions(times);
  if (samples == 0) return 0;
  const std::size_t first = readings.size();
  readings.resize(first + samples * heads_.size());
  std::array<std::int64_t, Burst::kLongest + 1> counts;  // After so many reactions.
  for (std::size_t measure = 0; measure < heads_.size(); ++measure) {
    const auto changes = machine.kinetics().changes_of(heads_[measure]);
    std::int64_t count = counts[burst_.size] = machine.soup().count(heads_[measure]);
    for (std::size_t i = burst_.size; i-- > 0;) counts[i] = count -= changes[burst_.slots[i]];
    for (std::size_t i = 0; i < samples; ++i)
      readings[first + i * heads_.size() + measure].emplace<std::int64_t>(counts[reactions_before_[i]]);
  }
  return samples;
}

}  // namespace nupi
