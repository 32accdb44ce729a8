// The report's kinds of plot. Each returns one <svg> element.
#pragma once

#include "experiment/summary.hpp"

namespace nupi {

// Estimates at the places of an x axis. One with no mean leaves a gap.
struct Curve {
  std::string label;
  std::vector<std::pair<double, Estimate>> points;
};

// Lines in confidence bands.
std::string series_plot(const std::string& quantity, const std::vector<Curve>& curves);
// Marks with error bars. A curve's places are those of the sweep's values.
std::string sweep_plot(const std::string& quantity, const Sweep& sweep, const std::vector<Curve>& curves);
// A curve for each value of `up`, as for sweep_plot.
std::string heat_map(const std::string& quantity, const Sweep& across, const Sweep& up,
                     const std::vector<Curve>& rows);

struct Counts {
  std::string label;
  std::vector<std::uint64_t> counts;
  std::size_t colour = 0;  // So that a point has the same one as in the series.
};

std::string histogram(const std::string& quantity, const Bins& bins, const std::vector<Counts>& groups);
// A bar for each group, split by the ways in which its runs ended.
std::string endings_plot(const std::vector<Counts>& groups);

}  // namespace nupi
