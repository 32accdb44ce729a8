// What a finished batch comes to. Its size depends on the grid, and not on the number of runs.
#pragma once

#include "experiment/folder.hpp"
#include "experiment/statistics.hpp"

namespace nupi {

using EndingCounts = std::array<std::uint64_t, kEndingNames.size()>;

struct PointSummary {
  std::uint64_t point = 0;
  std::uint64_t runs = 0;
  EndingCounts endings{};
  std::vector<Estimate> estimates;  // One for each quantity.
};

struct Failure {
  std::uint64_t task = 0;
  std::uint64_t seed = 0;
  std::string message;
};

// The detail that is kept for the few points that one plot can show.
struct PointDetail {
  std::uint64_t point = 0;
  std::vector<double> times;                       // Of some of the samples.
  std::vector<std::vector<Estimate>> series;       // For each measure, for each of those times.
  std::vector<std::vector<std::uint64_t>> counts;  // For each quantity, for each of its bins.
};

// Equal bins for the values of one quantity.
struct Bins {
  double low = 0;
  double width = 1;
  std::size_t count = 0;
};

struct Summary {
  // The measures, or the runs' steps and time for a model that has none.
  std::vector<std::string> quantities;
  std::vector<PointSummary> points;  // Those that the folder has runs of.
  std::uint64_t runs = 0;
  EndingCounts endings{};
  std::vector<Failure> failures;  // The first few.
  std::vector<PointDetail> details;
  std::vector<Bins> bins;  // For each quantity.
};

// Reads the folder's journal, which must be complete and in order, and writes the CSV files.
Summary write_tables(const Folder& folder);

// Up to `most` of the numbers below `count`, evenly spread, with the first and the last.
std::vector<std::size_t> spread(std::size_t count, std::size_t most);

// For people: four or five digits, and nothing for no value.
std::string rounded(std::optional<double> number);
// "28 done, 2 deadlock"
std::string endings_text(const EndingCounts& endings);
// "run 7 at N=5, seed 1234"
std::string run_text(const Experiment& experiment, std::uint64_t task, std::uint64_t seed);

// The summary as people read it: a row of headings, then a row for each point and quantity, up to `most`.
struct TextTable {
  std::vector<std::vector<std::string>> rows;
  std::vector<bool> numeric;  // For each column.
  std::size_t omitted = 0;
};
TextTable summary_table(const Experiment& experiment, const Summary& summary, std::size_t most);

}  // namespace nupi
