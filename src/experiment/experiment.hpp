// An experiment: all that decides the results of a batch of runs, and nothing that does not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace nupi {

inline constexpr std::uint64_t kMaxRuns = 1'000'000'000;  // At one point.
inline constexpr std::uint64_t kMaxPoints = 100'000;
inline constexpr std::uint64_t kMaxSamples = 1'000'000;  // In one run.

// An experiment that is asked for wrongly, or a folder that does not suit it.
class ExperimentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Sweep {
  std::string param;
  std::vector<std::string> values;  // Expressions, as typed.
};

struct SourceFile {
  std::string path;
  std::string text;
};

// Each combination of swept values is a *point*. Points are numbered with the last sweep changing fastest,
// and each run has a *task* number, point * runs + run. Every file lists runs in that order.
struct Experiment {
  std::string version;  // Of nupi.
  std::string command;  // As people may type it again, less what does not bear on the results.
  std::vector<SourceFile> files;
  std::string dialect;
  std::string main;
  std::vector<std::string> settings;
  std::vector<std::string> added_measures;
  std::vector<Sweep> sweeps;

  std::vector<std::string> measures;  // Their names.
  std::uint64_t seed = 1;
  std::uint64_t runs = 1;  // At each point. With `precision`, the most.
  // For each measure, the half-width to reach, or 0 for any. Empty if the number of runs is fixed.
  std::vector<double> precision;
  std::optional<std::uint64_t> steps;
  std::optional<double> until;
  std::optional<std::string> stop;
  std::optional<double> sample;
  std::uint64_t max_instant = 100'000'000;  // Steps in a row at one time, where `steps` sets no bound.

  [[nodiscard]] std::uint64_t points() const;
  // For each sweep, the place of the point's value.
  [[nodiscard]] std::vector<std::size_t> coordinates(std::uint64_t point) const;
  // "N=5, rate=0.1", leaving out some sweeps if asked.
  [[nodiscard]] std::string label(std::uint64_t point, const std::vector<std::size_t>& except = {}) const;
  // The time of a sample, and how many fall within `until`.
  [[nodiscard]] double sample_time(std::uint64_t number) const;
  [[nodiscard]] std::optional<std::uint64_t> samples() const;
};

// Shards take turns at the runs. Where the runs at a point depend on each other, they take turns at points.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  [[nodiscard]] std::uint64_t owner(const Experiment& experiment, std::uint64_t task) const {
    return (experiment.precision.empty() ? task : task / experiment.runs) % count;
  }
  bool operator==(const Shard&) const = default;
};

}  // namespace nupi
