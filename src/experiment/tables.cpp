// From the journal to the CSV files, one point at a time.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <set>

#include "experiment/journal.hpp"
#include "experiment/summary.hpp"
#include "support/files.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMostFailuresKept = 20;
constexpr std::size_t kMostDetailedPoints = 8;
constexpr std::size_t kMostTimesPlotted = 501;

// RFC 4180.
std::string cell(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string cells(const Estimate& estimate) {
  std::string text = fmt::to_string(estimate.n);
  for (const std::optional<double>& number : {estimate.mean, estimate.sd, estimate.low, estimate.high})
    text += number ? fmt::format(",{}", *number) : ",";
  return text;
}

// No two columns may share a heading. No identifier holds a dot, so the longer names are free.
struct Headings {
  explicit Headings(const Experiment& experiment) {
    std::set<std::string> in_runs{"run", "seed", "end", "steps", "time"};
    const std::set<std::string> elsewhere{"measure", "n", "mean", "sd", "ci_low", "ci_high", "message"};
    for (const Sweep& sweep : experiment.sweeps) {
      const bool taken = !in_runs.insert(sweep.param).second || elsewhere.contains(sweep.param);
      params += (taken ? "param." : "") + sweep.param + ",";
    }
    for (const std::string& name : experiment.measures)
      measures += (in_runs.contains(name) ? ",measure." : ",") + name;
  }

  std::string params;
  std::string measures;
};

Reading quantity(const RunRecord& record, std::size_t which) {
  if (!record.finals.empty()) return record.finals[which];
  if (record.ending == Ending::Error) return {};
  return which == 0 ? Reading(static_cast<std::int64_t>(record.steps)) : Reading(record.time);
}

// The samples of the runs at one point.
class Series {
 public:
  explicit Series(const Experiment& experiment)
      : width_(experiment.measures.size()),
        fixed_(experiment.samples().has_value()),
        cells_(experiment.samples().value_or(0) * width_),
        settled_(width_) {}

  void add(const RunRecord& record) {
    // With no bound on time, the series goes on until the last run has shown its final values.
    while (!fixed_ && cells_.size() < record.samples.size() + (record.settled() ? width_ : 0))
      cells_.insert(cells_.end(), settled_.begin(), settled_.end());
    const std::size_t seen = std::min(record.samples.size(), cells_.size());
    for (std::size_t i = 0; i < seen; ++i) cells_[i].add(record.samples[i]);
    if (!record.settled()) return;
    for (std::size_t measure = 0; measure < width_; ++measure) {
      for (std::size_t i = seen + measure; i < cells_.size(); i += width_)
        cells_[i].add(record.finals[measure]);
      settled_[measure].add(record.finals[measure]);
    }
  }

  [[nodiscard]] std::size_t samples() const { return cells_.empty() ? 0 : cells_.size() / width_; }
  [[nodiscard]] Estimate at(std::size_t sample, std::size_t measure) const {
    return cells_[sample * width_ + measure].estimate();
  }

 private:
  std::size_t width_;
  bool fixed_;
  std::vector<Moments> cells_;
  std::vector<Moments> settled_;  // The final values of the runs that have ended for good.
};

// The values that a histogram must cover.
struct Extent {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  double values = 0;
  bool whole = true;

  void add(const Reading& reading) {
    const std::optional<double> value = as_number(reading);
    if (!value || std::holds_alternative<bool>(reading)) return;
    least = std::min(least, *value);
    most = std::max(most, *value);
    ++values;
    whole &= *value == std::floor(*value);
  }

  // Rice's rule. Each bin holds equally many whole numbers, or the bars would look like a comb.
  [[nodiscard]] Bins bins() const {
    const double span = most - least;
    if (!std::isfinite(span) || span < 1e-300) return {};
    const double wanted = std::clamp(std::round(2 * std::cbrt(values)), 8.0, 40.0);
    if (!whole) return {least, span / wanted, static_cast<std::size_t>(wanted)};
    const double width = std::ceil((span + 1) / wanted);
    return {least - 0.5, width, static_cast<std::size_t>(span / width) + 1};
  }
};

class Tables {
 public:
  explicit Tables(const Folder& folder)
      : experiment_(folder.experiment()),
        journal_(folder.file(kJournalFile)),
        runs_(folder.file(kRunsFile)),
        means_(folder.file(kSummaryFile)),
        errors_(folder.file(kErrorsFile)),
        detailed_(spread(experiment_.points(), kMostDetailedPoints)) {
    const Headings headings(experiment_);
    runs_.write(headings.params + "run,seed,end,steps,time" + headings.measures + "\n");
    means_.write(headings.params + "measure,n,mean,sd,ci_low,ci_high\n");
    errors_.write(headings.params + "run,seed,message\n");
    if (experiment_.sample)
      series_.emplace(folder.file(kSeriesFile))
          .write(headings.params + "time,measure,n,mean,sd,ci_low,ci_high\n");
    summary_.quantities = experiment_.measures;
    if (summary_.quantities.empty()) summary_.quantities = {"steps", "time"};
    extents_.resize(summary_.quantities.size());
  }

  Summary write() {
    JournalReader reader(journal_);
    RunRecord record;
    for (bool more = reader.next(record); more;) more = write_point(reader, record);
    count_bins();
    for (FileWriter* file : {&runs_, &means_, &errors_}) file->commit();
    if (series_) series_->commit();
    return std::move(summary_);
  }

 private:
  // Starts at `record`, and leaves it at the first run of the next point, if there is one.
  bool write_point(JournalReader& reader, RunRecord& record) {
    PointSummary point{record.task / experiment_.runs};
    const bool detailed = std::ranges::binary_search(detailed_, point.point);
    const std::vector<std::size_t> places = experiment_.coordinates(point.point);
    prefix_.clear();
    for (std::size_t i = 0; i < places.size(); ++i)
      prefix_ += cell(experiment_.sweeps[i].values[places[i]]) + ",";

    std::vector<Moments> moments(summary_.quantities.size());
    Series series(experiment_);
    bool more = true;
    for (; more && record.task / experiment_.runs == point.point; more = reader.next(record)) {
      write_run(record);
      ++point.runs;
      ++point.endings[static_cast<std::size_t>(record.ending)];
      for (std::size_t i = 0; i < moments.size(); ++i) {
        moments[i].add(quantity(record, i));
        if (detailed) extents_[i].add(quantity(record, i));
      }
      series.add(record);
    }

    for (const Moments& each : moments) point.estimates.push_back(each.estimate());
    for (std::size_t i = 0; i < experiment_.measures.size(); ++i)
      means_.write(fmt::format("{}{},{}\n", prefix_, experiment_.measures[i], cells(point.estimates[i])));
    write_series(series);
    if (detailed) keep_detail(point.point, series);
    summary_.points.push_back(std::move(point));
    return more;
  }

  void write_run(const RunRecord& record) {
    const auto ending = static_cast<std::size_t>(record.ending);
    ++summary_.runs;
    ++summary_.endings[ending];
    const std::uint64_t run = record.task % experiment_.runs + 1;
    fmt::memory_buffer row;
    fmt::format_to(fmt::appender(row), FMT_COMPILE("{}{},{},{},{},{}"), prefix_, run, record.seed,
                   kEndingNames[ending], record.steps, record.time);
    for (const Reading& reading : record.finals)
      fmt::format_to(fmt::appender(row), FMT_COMPILE(",{}"), to_text(reading));
    row.push_back('\n');
    runs_.write({row.data(), row.size()});
    if (record.ending != Ending::Error) return;
    const std::string_view first_line = std::string_view(record.error).substr(0, record.error.find('\n'));
    errors_.write(fmt::format("{}{},{},{}\n", prefix_, run, record.seed, cell(first_line)));
    if (summary_.failures.size() < kMostFailuresKept)
      summary_.failures.push_back({record.task, record.seed, record.error});
  }

  void write_series(const Series& series) {
    for (std::size_t sample = 0; sample < series.samples(); ++sample) {
      for (std::size_t i = 0; i < experiment_.measures.size(); ++i) {
        series_->write(fmt::format("{}{},{},{}\n", prefix_, experiment_.sample_time(sample),
                                   experiment_.measures[i], cells(series.at(sample, i))));
      }
    }
  }

  void keep_detail(std::uint64_t point, const Series& series) {
    PointDetail& detail = summary_.details.emplace_back(PointDetail{point});
    detail.series.resize(experiment_.measures.size());
    for (const std::size_t sample : spread(series.samples(), kMostTimesPlotted)) {
      detail.times.push_back(experiment_.sample_time(sample));
      for (std::size_t i = 0; i < detail.series.size(); ++i) detail.series[i].push_back(series.at(sample, i));
    }
  }

  // A second pass, now that the extents are known.
  void count_bins() {
    for (const Extent& extent : extents_) {
      summary_.bins.push_back(extent.bins());
      for (PointDetail& detail : summary_.details) detail.counts.emplace_back(summary_.bins.back().count);
    }
    JournalReader reader(journal_);
    reader.read_only_finals();
    for (RunRecord record; reader.next(record);) {
      const auto detail =
          std::ranges::find(summary_.details, record.task / experiment_.runs, &PointDetail::point);
      for (std::size_t i = 0; detail != summary_.details.end() && i < extents_.size(); ++i) {
        const Bins& bins = summary_.bins[i];
        const std::optional<double> value = as_number(quantity(record, i));
        if (!value || bins.count == 0) continue;
        const double bin =
            std::clamp((*value - bins.low) / bins.width, 0.0, static_cast<double>(bins.count - 1));
        ++detail->counts[i][static_cast<std::size_t>(bin)];
      }
    }
  }

  const Experiment& experiment_;
  std::filesystem::path journal_;
  FileWriter runs_;
  FileWriter means_;
  FileWriter errors_;
  std::optional<FileWriter> series_;
  std::vector<std::size_t> detailed_;
  std::vector<Extent> extents_;
  std::string prefix_;  // The cells of the present point.
  Summary summary_;
};

}  // namespace

Summary write_tables(const Folder& folder) { return Tables(folder).write(); }

}  // namespace nupi
