#include "experiment/experiment.hpp"

#include "machine/time.hpp"

namespace nupi {

std::uint64_t Experiment::points() const {
  std::uint64_t product = 1;
  for (const Sweep& sweep : sweeps) product = std::min(product * sweep.values.size(), kMaxPoints + 1);
  return product;
}

std::vector<std::size_t> Experiment::coordinates(std::uint64_t point) const {
  std::vector<std::size_t> places(sweeps.size());
  for (std::size_t i = sweeps.size(); i-- > 0; point /= sweeps[i].values.size())
    places[i] = point % sweeps[i].values.size();
  return places;
}

std::string Experiment::label(std::uint64_t point, const std::vector<std::size_t>& except) const {
  const std::vector<std::size_t> places = coordinates(point);
  std::string text;
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    if (std::ranges::count(except, i) == 0)
      text += (text.empty() ? "" : ", ") + sweeps[i].param + "=" + sweeps[i].values[places[i]];
  }
  return text;
}

double Experiment::sample_time(std::uint64_t number) const {
  const double time = Time::decimal(static_cast<double>(number) * *sample).value();
  return std::min(time, until.value_or(time));
}

std::optional<std::uint64_t> Experiment::samples() const {
  if (!sample) return 0;
  if (!until) return std::nullopt;
  // The quotient may fall a hair short of a whole number, as 0.3 / 0.1 does.
  const double intervals = std::floor(*until / *sample * (1 + 1e-14));
  return static_cast<std::uint64_t>(std::min(intervals, static_cast<double>(kMaxSamples))) + 1;
}

}  // namespace nupi
