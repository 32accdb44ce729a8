#include "experiment/report/report.hpp"

#include <fmt/format.h>

#include "analysis/report.hpp"
#include "experiment/report/canvas.hpp"
#include "experiment/report/plots.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMostCurves = 8;
constexpr std::size_t kMostHistograms = 5;  // In one plot.
constexpr std::size_t kMostHeatMaps = 4;    // For one quantity.
constexpr std::size_t kMostCellsAcross = 100;
constexpr std::size_t kMostBars = 250;
constexpr std::size_t kMostRows = 1000;

constexpr std::string_view kStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 76rem;
  margin: 2rem auto; padding: 0 1.2rem }
h1 { font-size: 1.6rem; margin-bottom: 0; overflow-wrap: anywhere }
h2 { font-size: 1.2rem; margin-top: 2.2rem; border-bottom: 1px solid #ddd }
a, button, summary { color: #005a8e; cursor: pointer }
nav a { margin-right: 1rem; display: inline-block }
pre { background: #f5f5f5; padding: .7rem 1rem; white-space: pre-wrap; overflow-wrap: anywhere; font-size: 13px }
.figures { display: flex; flex-wrap: wrap; gap: 1.5rem 2rem }
figure { margin: 0; max-width: 100%; break-inside: avoid }
svg { max-width: 100%; height: auto }
figcaption { color: #555; font-size: 13px; width: 0; min-width: 100% }
button { border: 0; background: none; font: inherit; padding: 0; text-decoration: underline }
.table { overflow: auto; max-height: 32rem; width: fit-content; max-width: 100%; border: 1px solid #ddd }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 14px }
th, td { padding: .15rem .8rem; text-align: left; border-bottom: 1px solid #eee; white-space: nowrap }
th { position: sticky; top: 0; background: #f5f5f5 }
.number { text-align: right }
@media print { button, nav { display: none } .table { max-height: none } }
)";

constexpr std::string_view kScript = R"(
for (const svg of document.querySelectorAll("figure svg")) {
  const button = svg.parentNode.querySelector("figcaption").appendChild(document.createElement("button"));
  button.textContent = "Save as SVG";
  button.onclick = () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)]));
    link.download = svg.getAttribute("aria-label").replaceAll(" ", "-") + ".svg";
    link.click();
  };
}
)";

std::string some_of(std::size_t shown, std::size_t all, std::string_view what) {
  return shown == all ? ""
                      : fmt::format(" It shows {} of the {} {}; the CSV files have all.", shown, all, what);
}

class Report {
 public:
  Report(const Experiment& experiment, const Summary& summary) : experiment_(experiment), summary_(summary) {
    for (std::size_t i = 0; i < experiment.sweeps.size(); ++i) {
      if (experiment.sweeps[i].values.size() > 1) varied_.push_back(i);
    }
  }

  std::string page(Shard shard) {
    const std::string title = escaped(std::filesystem::path(experiment_.files[0].path).filename().string());
    html_ = fmt::format(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>{0}: simulation report</title>\n<style>{1}</style>\n<h1>{0}</h1>\n",
        title, kStyle);
    introduction(shard);
    failures();
    html_ += "<h2 id=\"summary\">Summary</h2>\n";
    table();
    for (std::size_t i = 0; i < summary_.quantities.size(); ++i) quantity_section(i);
    endings();
    html_ += "<h2 id=\"model\">Model</h2>\n";
    for (const SourceFile& file : experiment_.files) {
      html_ += fmt::format("<details{}><summary>{}</summary><pre>\n{}</pre></details>\n",
                           &file == experiment_.files.data() ? " open" : "", escaped(file.path),
                           escaped(file.text));
    }
    return html_ + fmt::format("<script>{}</script>\n</html>\n", kScript);
  }

 private:
  void introduction(Shard shard) {
    html_ += fmt::format("<p>{}", counted(summary_.runs, "run"));
    if (!varied_.empty()) html_ += " at " + counted(summary_.points.size(), "point");
    html_ += fmt::format(": {}. Made by nupi {} with this command:</p>\n<pre>{} --out DIR</pre>\n",
                         endings_text(summary_.endings), escaped(experiment_.version),
                         escaped(experiment_.command));
    if (shard.count > 1) {
      html_ += fmt::format("<p><strong>This is only shard {}/{}.</strong> Join all with nupi merge.</p>\n",
                           shard.index, shard.count);
    }
    html_ += "<nav><a href=\"#summary\">Summary</a>";
    for (std::size_t i = 0; i < summary_.quantities.size(); ++i)
      html_ += fmt::format("<a href=\"#measure-{}\">{}</a>", i, escaped(summary_.quantities[i]));
    html_ += "<a href=\"#ends\">How the runs ended</a><a href=\"#model\">Model</a></nav>\n";
  }

  void failures() {
    if (summary_.failures.empty()) return;
    html_ +=
        fmt::format("<h2>{} failed</h2>\n<p>They are in errors.csv, and add nothing to the summary.</p>\n",
                    counted(summary_.endings.back(), "run"));
    for (const Failure& failure : summary_.failures) {
      html_ +=
          fmt::format("<details{}><summary>{}</summary><pre>{}</pre></details>\n",
                      &failure == summary_.failures.data() ? " open" : "",
                      escaped(run_text(experiment_, failure.task, failure.seed)), escaped(failure.message));
    }
  }

  void table() {
    const TextTable text = summary_table(experiment_, summary_, kMostRows);
    html_ +=
        "<p>Values at the end of each run. Intervals are 95%: Student's t for a mean, and Clopper-Pearson "
        "for "
        "the probability of a true or false measure. A run in which a measure has no value is left out of "
        "its "
        "n.</p>\n<div class=\"table\"><table>\n";
    for (const std::vector<std::string>& row : text.rows) {
      html_ += "<tr>";
      for (std::size_t i = 0; i < row.size(); ++i) {
        html_ += fmt::format("<{0}{1}>{2}</{0}>", &row == text.rows.data() ? "th" : "td",
                             text.numeric[i] ? " class=\"number\"" : "", escaped(row[i]));
      }
      html_ += "</tr>\n";
    }
    html_ += "</table></div>\n";
    if (text.rows.size() > 20)
      html_ += fmt::format("<p>The table scrolls, through {} rows.</p>\n", text.rows.size() - 1);
    if (text.omitted > 0)
      html_ += fmt::format("<p>summary.csv has {} more.</p>\n", counted(text.omitted, "row"));
  }

  void quantity_section(std::size_t quantity) {
    html_ += fmt::format("<h2 id=\"measure-{}\">{}</h2>\n<div class=\"figures\">\n", quantity,
                         escaped(summary_.quantities[quantity]));
    const std::size_t empty = html_.size();
    if (experiment_.sample && !experiment_.measures.empty()) over_time(quantity);
    if (std::ranges::any_of(summary_.points,
                            [&](const auto& point) { return point.estimates[quantity].n > 0; })) {
      for (const std::size_t sweep : varied_) against(quantity, sweep);
      if (varied_.size() > 1) heat_maps(quantity);
      distribution(quantity);
    }
    if (html_.size() == empty) html_ += "<p>There is nothing to plot; see the summary.</p>\n";
    html_ += "</div>\n";
  }

  void over_time(std::size_t measure) {
    std::vector<Curve> curves;
    for (const PointDetail& detail : summary_.details) {
      Curve& curve = curves.emplace_back(Curve{experiment_.label(detail.point)});
      for (std::size_t i = 0; i < detail.times.size(); ++i)
        curve.points.emplace_back(detail.times[i], detail.series[measure][i]);
    }
    figure(series_plot(summary_.quantities[measure], curves),
           "The mean over time, in its 95% confidence band." +
               some_of(curves.size(), experiment_.points(), "points"));
  }

  void against(std::size_t quantity, std::size_t sweep) {
    const std::vector<std::uint64_t> starts = corners({sweep});
    std::vector<Curve> curves;
    for (const std::size_t i : spread(starts.size(), kMostCurves)) {
      Curve& curve = curves.emplace_back(Curve{experiment_.label(starts[i], {sweep})});
      for (std::size_t place = 0; place < experiment_.sweeps[sweep].values.size(); ++place)
        curve.points.emplace_back(place, estimate(starts[i] + place * stride(sweep), quantity));
    }
    figure(sweep_plot(summary_.quantities[quantity], experiment_.sweeps[sweep], curves),
           "The mean at the end of a run, with its 95% interval." +
               some_of(curves.size(), starts.size(), "settings of the other params"));
  }

  void heat_maps(std::size_t quantity) {
    const std::size_t x = varied_[0];
    const std::size_t y = varied_[1];
    const auto [across, columns] = thinned(x);
    const auto [up, levels] = thinned(y);
    const std::vector<std::uint64_t> starts = corners({x, y});
    const std::vector<std::size_t> chosen = spread(starts.size(), kMostHeatMaps);
    for (const std::size_t i : chosen) {
      std::vector<Curve> rows;
      for (const std::size_t level : levels) {
        Curve& row = rows.emplace_back();
        for (const std::size_t column : columns)
          row.points.emplace_back(row.points.size(),
                                  estimate(starts[i] + column * stride(x) + level * stride(y), quantity));
      }
      const std::string others = experiment_.label(starts[i], {x, y});
      figure(heat_map(summary_.quantities[quantity], across, up, rows),
             fmt::format("The mean at the end of a run{}{}.{}", others.empty() ? "" : ", at ", others,
                         some_of(columns.size() * levels.size(), experiment_.points(), "points")));
    }
  }

  void distribution(std::size_t quantity) {
    if (summary_.bins[quantity].count == 0) return;
    std::vector<Counts> groups;
    for (const std::size_t i : spread(summary_.details.size(), kMostHistograms))
      groups.push_back(
          {experiment_.label(summary_.details[i].point), summary_.details[i].counts[quantity], i});
    figure(histogram(summary_.quantities[quantity], summary_.bins[quantity], groups),
           "The values at the end of each run." + some_of(groups.size(), experiment_.points(), "points"));
  }

  // On a large grid, neighbours share a bar, so that no deadlock or error is left out.
  void endings() {
    html_ += "<h2 id=\"ends\">How the runs ended</h2>\n<div class=\"figures\">\n";
    const std::size_t share = (summary_.points.size() + kMostBars - 1) / kMostBars;
    std::vector<Counts> groups;
    for (std::size_t i = 0; i < summary_.points.size(); ++i) {
      const PointSummary& point = summary_.points[i];
      if (i % share == 0) {
        groups.push_back({experiment_.sweeps.empty() ? "all" : experiment_.label(point.point),
                          std::vector<std::uint64_t>(kEndingNames.size())});
      }
      for (std::size_t end = 0; end < kEndingNames.size(); ++end)
        groups.back().counts[end] += point.endings[end];
    }
    const std::string sharing = share > 1 ? fmt::format(" Each bar holds {} points.", share) : "";
    if (!groups.empty()) figure(endings_plot(groups), endings_text(summary_.endings) + "." + sharing);
    html_ += "</div>\n";
  }

  void figure(const std::string& svg, const std::string& caption) {
    html_ += fmt::format("<figure>{}<figcaption>{} </figcaption></figure>\n", svg, escaped(caption));
  }

  // The distance between points that differ by one place in this sweep.
  [[nodiscard]] std::uint64_t stride(std::size_t sweep) const {
    std::uint64_t product = 1;
    while (++sweep < experiment_.sweeps.size()) product *= experiment_.sweeps[sweep].values.size();
    return product;
  }

  // The points at which these sweeps have their first values.
  [[nodiscard]] std::vector<std::uint64_t> corners(const std::vector<std::size_t>& sweeps) const {
    std::vector<std::uint64_t> points;
    for (std::uint64_t point = 0; point < experiment_.points(); ++point) {
      const auto places = experiment_.coordinates(point);
      if (std::ranges::all_of(sweeps, [&](std::size_t sweep) { return places[sweep] == 0; }))
        points.push_back(point);
    }
    return points;
  }

  // The values of a sweep that a heat map has room for, and their places.
  [[nodiscard]] std::pair<Sweep, std::vector<std::size_t>> thinned(std::size_t sweep) const {
    const Sweep& all = experiment_.sweeps[sweep];
    const std::vector<std::size_t> places = spread(all.values.size(), kMostCellsAcross);
    Sweep some{all.param};
    for (const std::size_t place : places) some.values.push_back(all.values[place]);
    return {some, places};
  }

  [[nodiscard]] Estimate estimate(std::uint64_t point, std::size_t quantity) const {
    const auto found = std::ranges::lower_bound(summary_.points, point, {}, &PointSummary::point);
    return found != summary_.points.end() && found->point == point ? found->estimates[quantity] : Estimate();
  }

  const Experiment& experiment_;
  const Summary& summary_;
  std::vector<std::size_t> varied_;  // The sweeps with more than one value.
  std::string html_;
};

}  // namespace

std::string report_html(const Experiment& experiment, Shard shard, const Summary& summary) {
  return Report(experiment, summary).page(shard);
}

}  // namespace nupi
