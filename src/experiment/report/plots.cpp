#include "experiment/report/plots.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "experiment/report/canvas.hpp"
#include "experiment/sweep.hpp"

namespace nupi {
namespace {

// Okabe and Ito's colours, which colour-blind readers can tell apart, with grey for their pale yellow.
constexpr auto kColours = std::to_array<std::string_view>(
    {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888"});
constexpr auto kEndingColours =
    std::to_array<std::string_view>({"#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#0072b2", "#b00020"});

// Lightness rises evenly, so that it also reads in grey.
std::string heat_colour(double share) {
  constexpr auto kStops = std::to_array<std::array<double, 3>>(
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}});
  const double place = std::min(share, 0.9999) * (kStops.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  std::string colour = "#";
  for (std::size_t i = 0; i < 3; ++i) {
    const double level = std::lerp(kStops[below][i], kStops[below + 1][i], place - std::floor(place));
    colour += fmt::format("{:02x}", std::lround(level));
  }
  return colour;
}

std::vector<KeyEntry> key_of(const std::vector<Curve>& curves) {
  std::vector<KeyEntry> key;
  key.reserve(curves.size());
  for (const Curve& curve : curves) key.push_back({curve.label, kColours.at(key.size())});
  return key;
}

struct Values {
  std::string title;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

// An interval counts towards the range only if it rests on at least `fewest` values.
Values values_of(const std::string& quantity, const std::vector<Curve>& curves, std::uint64_t fewest) {
  Values values{quantity};
  for (const Curve& curve : curves) {
    for (const auto& [place, estimate] : curve.points) {
      if (!estimate.mean) continue;
      const bool with_interval = estimate.low && estimate.n >= fewest;
      values.low = std::min(values.low, with_interval ? *estimate.low : *estimate.mean);
      values.high = std::max(values.high, with_interval ? *estimate.high : *estimate.mean);
      if (estimate.is_probability) values.title = "P(" + quantity + ")";
    }
  }
  return values;
}

Axis value_axis(const Values& values) {
  Axis axis = Axis::linear(values.title, values.low, values.high);
  // An interval that just dips below zero should not cost the plot a whole tick.
  if (values.low < values.high && values.low > std::lerp(axis.low, axis.ticks[1].at, 0.7))
    axis.trim(values.low, axis.high);
  return axis;
}

std::string tip(std::string_view where, const Estimate& estimate) {
  const std::string interval =
      estimate.low ? fmt::format(" [{}, {}]", rounded(estimate.low), rounded(estimate.high)) : "";
  return fmt::format("{}: {}{}, n = {}", where, estimate.mean ? rounded(estimate.mean) : "no value", interval,
                     estimate.n);
}

void draw_line(Canvas& canvas, const Curve& curve, std::string_view colour) {
  std::string path;
  bool joined = false;
  for (const auto& [place, estimate] : curve.points) {
    // A move is followed by a line of no length, which shows as a dot if nothing else follows.
    if (estimate.mean) {
      path += fmt::format("{}{:.1f} {:.1f}{}", joined ? 'L' : 'M', canvas.x(place), canvas.y(*estimate.mean),
                          joined ? "" : "h0");
    }
    joined = estimate.mean.has_value();
  }
  canvas.add(fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/>)",
      path, colour));
}

void draw_band(Canvas& canvas, const Curve& curve, std::string_view colour) {
  const auto& points = curve.points;
  std::string path;
  for (std::size_t first = 0, end = 0; first < points.size(); first = ++end) {
    for (; end < points.size() && points[end].second.low; ++end) {
      path += fmt::format("{}{:.1f} {:.1f}", end == first ? 'M' : 'L', canvas.x(points[end].first),
                          canvas.y(*points[end].second.high));
    }
    for (std::size_t i = end; i-- > first;)
      path += fmt::format("L{:.1f} {:.1f}", canvas.x(points[i].first), canvas.y(*points[i].second.low));
  }
  canvas.add(fmt::format(R"(<path d="{}" fill="{}" fill-opacity="0.22"/>)", path, colour));
}

void draw_mark(Canvas& canvas, double x, const Estimate& estimate, std::string_view colour,
               std::string_view where) {
  if (!estimate.mean) return;
  if (estimate.low) {
    canvas.add(fmt::format(R"(<path d="M{:.1f} {:.1f}h6m-3 0V{:.1f}m-3 0h6" fill="none" stroke="{}"/>)",
                           x - 3, canvas.y(*estimate.low), canvas.y(*estimate.high), colour));
  }
  canvas.add(fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.8" fill="{}"><title>{}</title></circle>)", x,
                         canvas.y(*estimate.mean), colour, escaped(tip(where, estimate))));
}

// Empty unless every value is a number.
std::vector<double> numbers_of(const Sweep& sweep) {
  std::vector<double> numbers;
  for (const std::string& value : sweep.values) {
    const std::optional<double> number = parse_number(value);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

// Logarithmic for values like 1, 10, 100, most of which would otherwise crowd at one end.
Axis number_axis(const std::string& title, std::vector<double> numbers) {
  std::ranges::sort(numbers);
  const double low = numbers.front();
  const double high = numbers.back();
  if (low > 1e-300 && high >= 100 * low && numbers[numbers.size() / 2] <= high / 5)
    return Axis::logarithmic(title, low, high);
  const bool whole = std::ranges::all_of(numbers, [](double x) { return x == std::floor(x); });
  return Axis::linear(title, low, high, whole);
}

void draw_colour_bar(Canvas& canvas, const Axis& scale, double left, double bottom) {
  constexpr int kSlices = 50;
  constexpr double kSlice = Canvas::kPlotHeight / kSlices;
  for (int i = 0; i < kSlices; ++i)
    canvas.box(left, bottom - i * kSlice, left + 12, bottom - (i + 1) * kSlice,
               heat_colour((i + 0.5) / kSlices));
  for (const Tick& tick : scale.ticks)
    canvas.text(left + 17, bottom - scale.share(tick.at) * Canvas::kPlotHeight + 4, tick.label);
  canvas.text(Canvas::kPlotHeight / 2 - bottom, left + 34 + scale.label_width(), scale.title,
              R"svg(text-anchor="middle" font-size="13" transform="rotate(-90)")svg");
}

double total(const Counts& group) {
  return std::max(1.0, std::accumulate(group.counts.begin(), group.counts.end(), 0.0));
}

}  // namespace

std::string series_plot(const std::string& quantity, const std::vector<Curve>& curves) {
  double end = 0;
  for (const Curve& curve : curves) end = std::max(end, curve.points.empty() ? 0 : curve.points.back().first);
  // The band of the last two or three runs alive would dwarf all the rest, so it may run off the plot.
  const bool has_many = std::ranges::any_of(curves, [](const Curve& curve) {
    return std::ranges::any_of(curve.points, [](const auto& point) { return point.second.n >= 20; });
  });
  Canvas canvas(Axis::linear("time", 0, end), value_axis(values_of(quantity, curves, has_many ? 5 : 0)),
                key_of(curves));
  canvas.grid();
  for (std::size_t i = 0; i < curves.size(); ++i) draw_band(canvas, curves[i], kColours.at(i));
  for (std::size_t i = 0; i < curves.size(); ++i) draw_line(canvas, curves[i], kColours.at(i));
  return canvas.finish(quantity + " over time");
}

std::string sweep_plot(const std::string& quantity, const Sweep& sweep, const std::vector<Curve>& curves) {
  constexpr std::size_t kMostMarks = 60;
  const std::vector<double> numbers = numbers_of(sweep);
  const bool named = numbers.empty();
  Canvas canvas(named ? Axis::categories(sweep.param, sweep.values, true) : number_axis(sweep.param, numbers),
                value_axis(values_of(quantity, curves, 0)), key_of(curves));
  canvas.grid();
  for (std::size_t i = 0; i < curves.size(); ++i) {
    // Names have no order, so no line joins them, and their marks stand side by side.
    const double shift = 0.07 * (static_cast<double>(i) - static_cast<double>(curves.size() - 1) / 2);
    Curve placed = curves[i];
    for (auto& [place, estimate] : placed.points) {
      const auto index = static_cast<std::size_t>(place);
      place = named ? place + shift : numbers[index];
      if (named || numbers.size() <= kMostMarks)
        draw_mark(canvas, canvas.x(place), estimate, kColours.at(i), sweep.param + "=" + sweep.values[index]);
    }
    std::ranges::stable_sort(placed.points, {}, &std::pair<double, Estimate>::first);
    if (numbers.size() > kMostMarks) draw_band(canvas, placed, kColours.at(i));
    if (!named) draw_line(canvas, placed, kColours.at(i));
  }
  return canvas.finish(quantity + " against " + sweep.param);
}

std::string heat_map(const std::string& quantity, const Sweep& across, const Sweep& up,
                     const std::vector<Curve>& rows) {
  const bool has_room = across.values.size() <= 8 && up.values.size() <= 14;
  const Values values = values_of(quantity, rows, UINT64_MAX);
  Axis scale = Axis::linear(values.title, values.low, values.high);
  if (values.low < values.high) scale.trim(values.low, values.high);
  Canvas canvas(Axis::categories(across.param, across.values, true),
                Axis::categories(up.param, up.values, false), {}, 54 + scale.label_width());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto y = static_cast<double>(row);
    for (const auto& [x, estimate] : rows[row].points) {
      const double share = scale.share(estimate.mean.value_or(0));
      const std::string where = fmt::format(
          "{}={}, {}={}", across.param, across.values[static_cast<std::size_t>(x)], up.param, up.values[row]);
      canvas.box(canvas.x(x - 0.5), canvas.y(y - 0.5), canvas.x(x + 0.5), canvas.y(y + 0.5),
                 estimate.mean ? heat_colour(share) : "#eee", tip(where, estimate));
      if (!has_room || !estimate.mean) continue;
      const bool is_long = std::abs(*estimate.mean) >= 1000 && std::abs(*estimate.mean) < 1e7;
      canvas.text(
          canvas.x(x), canvas.y(y) + 4,
          is_long ? fmt::format("{:.0f}", *estimate.mean) : fmt::format("{:.3g}", *estimate.mean),
          fmt::format(R"(text-anchor="middle" font-size="11" fill="{}")", share < 0.55 ? "#fff" : "#000"));
    }
  }
  draw_colour_bar(canvas, scale, canvas.x(HUGE_VAL) + 12, canvas.y(-HUGE_VAL));
  return canvas.finish(fmt::format("{} against {} and {}", quantity, across.param, up.param));
}

std::string histogram(const std::string& quantity, const Bins& bins, const std::vector<Counts>& groups) {
  double highest = 0;
  for (const Counts& group : groups)
    highest = std::max(highest, static_cast<double>(std::ranges::max(group.counts)) / total(group));
  const auto edge = [&](std::size_t bin) { return bins.low + static_cast<double>(bin) * bins.width; };
  const bool whole = bins.width == std::floor(bins.width);
  Axis values = Axis::linear(quantity, edge(0), edge(bins.count), whole);
  values.trim(edge(0) - bins.width / 2, edge(bins.count) + bins.width / 2);
  std::vector<KeyEntry> key;
  key.reserve(groups.size());
  for (const Counts& group : groups) key.push_back({group.label, kColours.at(group.colour)});

  Canvas canvas(values, Axis::linear("share of runs", 0, highest), key);
  canvas.grid();
  for (const Counts& group : groups) {
    std::string path = fmt::format("M{:.1f} {:.1f}", canvas.x(edge(0)), canvas.y(0));
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
      path += fmt::format("V{:.1f}H{:.1f}", canvas.y(static_cast<double>(group.counts[bin]) / total(group)),
                          canvas.x(edge(bin + 1)));
    }
    canvas.add(fmt::format(
        R"(<path d="{0}V{1:.1f}" fill="{2}" fill-opacity="{3}" stroke="{2}" stroke-width="1.4"/>)", path,
        canvas.y(0), kColours.at(group.colour), groups.size() == 1 ? 0.35 : 0.12));
  }
  return canvas.finish("histogram of " + quantity);
}

std::string endings_plot(const std::vector<Counts>& groups) {
  std::vector<std::string> labels;
  labels.reserve(groups.size());
  for (const Counts& group : groups) labels.push_back(group.label);
  std::ranges::reverse(labels);
  std::vector<KeyEntry> key;
  for (std::size_t i = 0; i < kEndingNames.size(); ++i) {
    if (std::ranges::any_of(groups, [&](const Counts& group) { return group.counts[i] > 0; }))
      key.push_back({std::string(kEndingNames[i]), kEndingColours[i]});
  }
  Canvas canvas(Axis::linear("share of runs", 0, 1), Axis::categories("", labels, false), key);
  const double half = groups.size() > 50 ? 0.5 : std::min(0.4, 0.08 * static_cast<double>(groups.size()));
  for (std::size_t row = 0; row < groups.size(); ++row) {
    const Counts& group = groups[row];
    const auto y = static_cast<double>(groups.size() - 1 - row);
    double left = 0;
    for (std::size_t i = 0; i < kEndingNames.size(); ++i) {
      if (group.counts[i] == 0) continue;
      const double right = left + static_cast<double>(group.counts[i]) / total(group);
      canvas.box(canvas.x(left), canvas.y(y - half), canvas.x(right), canvas.y(y + half), kEndingColours[i],
                 fmt::format("{}: {} {}", group.label, group.counts[i], kEndingNames[i]));
      left = right;
    }
  }
  return canvas.finish("how the runs ended");
}

}  // namespace nupi
