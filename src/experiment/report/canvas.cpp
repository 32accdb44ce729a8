#include "experiment/report/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "syntax/unicode.hpp"

namespace nupi {
namespace {

constexpr double kLineHeight = 17;

// In pixels, about, since the font is the reader's.
double text_width(std::string_view text) {
  const auto capitals =
      std::ranges::count_if(text, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  return 7.0 * static_cast<double>(width(text)) + 2.5 * static_cast<double>(capitals);
}

double widest(const std::vector<Tick>& ticks) {
  double most = 0;
  for (const Tick& tick : ticks) most = std::max(most, text_width(tick.label));
  return most;
}

std::string shortened(std::string_view text, std::size_t most) {
  if (width(text) <= most) return std::string(text);
  std::size_t end = 0;
  while (width(text.substr(0, end)) + 1 < most) end += first_character(text.substr(end)).size;
  return std::string(text.substr(0, end)) + "…";
}

// 1, 2 or 5 times a power of ten.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::string tick_text(double value) {
  return std::abs(value) >= 1e9 ? fmt::format("{:.6g}", value) : fmt::format("{:.12g}", value + 0.0);
}

}  // namespace

Axis Axis::linear(std::string title, double low, double high, bool whole) {
  constexpr double kFarthest = 1e300;
  constexpr double kSlack = 1e-9;
  if (low > high) low = high = 0;
  low = std::clamp(low, -kFarthest, kFarthest);
  high = std::clamp(high, -kFarthest, kFarthest);
  if (high - low <= std::max(std::abs(high) * kSlack, 1 / kFarthest)) {
    const double margin = std::max(std::abs(high) / 10, 1.0);
    low = low == 0 ? 0 : low - margin;
    high += margin;
  }
  const double step = std::max(round_step((high - low) / 6.5), whole ? 1.0 : 0.0);
  const auto first = std::llround(std::floor(low / step + kSlack));
  const auto last = std::llround(std::ceil(high / step - kSlack));
  Axis axis{std::move(title), static_cast<double>(first) * step, static_cast<double>(last) * step};
  for (auto i = first; i <= last; ++i)
    axis.ticks.push_back({static_cast<double>(i) * step, tick_text(static_cast<double>(i) * step)});
  return axis;
}

Axis Axis::logarithmic(std::string title, double low, double high) {
  const auto first = static_cast<int>(std::floor(std::log10(low)));
  const auto last = std::min(static_cast<int>(std::ceil(std::log10(high))), 308);
  Axis axis{std::move(title), std::pow(10, first), std::pow(10, last), true};
  for (int power = first; power <= last; power += (last - first) / 7 + 1)
    axis.ticks.push_back({std::pow(10, power), tick_text(std::pow(10, power))});
  return axis;
}

Axis Axis::categories(std::string title, const std::vector<std::string>& labels, bool across) {
  std::vector<Tick> all;
  all.reserve(labels.size());
  for (const std::string& label : labels)
    all.push_back({static_cast<double>(all.size()), shortened(label, 24)});
  const auto count = static_cast<double>(labels.size());
  const double crowding = across ? count * (widest(all) + 8) / Canvas::kPlotWidth
                                 : count * (kLineHeight - 2) / Canvas::kPlotHeight;
  Axis axis{std::move(title), -0.5, count - 0.5};
  for (std::size_t i = 0; i < all.size(); i += static_cast<std::size_t>(crowding) + 1)
    axis.ticks.push_back(all[i]);
  return axis;
}

void Axis::trim(double from, double to) {
  if (from >= to) return;
  low = from;
  high = to;
  std::erase_if(ticks, [&](const Tick& tick) { return tick.at < low || tick.at > high; });
}

double Axis::label_width() const { return widest(ticks); }

double Axis::share(double value) const {
  const double part = log ? (std::log(value) - std::log(low)) / (std::log(high) - std::log(low))
                          : (value - low) / (high - low);
  return std::clamp(part, 0.0, 1.0);
}

Canvas::Canvas(Axis x, Axis y, const std::vector<KeyEntry>& key, double extra_width)
    : x_(std::move(x)),
      y_(std::move(y)),
      left_(std::max(62.0, 36 + widest(y_.ticks))),
      width_(left_ + kPlotWidth + std::max({24.0, widest(x_.ticks) / 2, extra_width})) {
  draw_key(key);
}

void Canvas::text(double x, double y, std::string_view words, std::string_view attributes) {
  add(fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, escaped(words)));
}

void Canvas::box(double x0, double y0, double x1, double y1, std::string_view colour, std::string_view tip) {
  add(fmt::format(
      R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="{}" shape-rendering="crispEdges">{}</rect>)",
      std::min(x0, x1), std::min(y0, y1), std::abs(x1 - x0), std::abs(y1 - y0), colour,
      tip.empty() ? "" : "<title>" + escaped(tip) + "</title>"));
}

void Canvas::grid() {
  for (const Tick& tick : y_.ticks)
    add(fmt::format(R"(<path d="M{} {:.1f}h{}" stroke="#e6e6e6"/>)", left_, y(tick.at), kPlotWidth));
}

// Above the plot, in columns, where it can hide no data.
void Canvas::draw_key(const std::vector<KeyEntry>& key) {
  constexpr std::size_t kLongest = 54;
  if (key.size() == 1 && key[0].label.empty()) return;
  double column = 0;
  for (const KeyEntry& entry : key)
    column = std::max(column, text_width(shortened(entry.label, kLongest)) + 24);
  const auto columns = std::max<std::size_t>(1, static_cast<std::size_t>((kPlotWidth + 20) / (column + 1)));
  for (std::size_t i = 0; i < key.size(); ++i) {
    const double at = left_ + static_cast<double>(i % columns) * column;
    if (i % columns == 0) top_ += kLineHeight;
    box(at, top_ - 26, at + 11, top_ - 15, key[i].colour);
    text(at + 16, top_ - 16, shortened(key[i].label, kLongest));
  }
}

void Canvas::draw_axes() {
  const double bottom = top_ + kPlotHeight;
  std::string lines = fmt::format("M{} {}V{}h{}", left_, top_, bottom, kPlotWidth);
  for (const Tick& tick : x_.ticks) {
    lines += fmt::format("M{:.1f} {}v4", x(tick.at), bottom);
    text(x(tick.at), bottom + 18, tick.label, R"(text-anchor="middle")");
  }
  for (const Tick& tick : y_.ticks) {
    lines += fmt::format("M{} {:.1f}h-4", left_, y(tick.at));
    text(left_ - 7, y(tick.at) + 4, tick.label, R"(text-anchor="end")");
  }
  add(fmt::format(R"(<path d="{}" fill="none" stroke="#222"/>)", lines));
  text(left_ + kPlotWidth / 2, bottom + 38, x_.title, R"(text-anchor="middle" font-size="13")");
  text(-top_ - kPlotHeight / 2, 16, y_.title,
       R"svg(text-anchor="middle" font-size="13" transform="rotate(-90)")svg");
}

std::string Canvas::finish(std::string_view description) {
  draw_axes();
  return fmt::format(R"(<svg viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" aria-label="{2}" )"
                     R"(font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">{3}</svg>)",
                     width_, top_ + kPlotHeight + 46, escaped(description), body_);
}

}  // namespace nupi
