// The frame of one plot in SVG: axes, labels and a key. Styles are inline, so that a saved plot stands alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/markup.hpp"

namespace nupi {

struct Tick {
  double at = 0;
  std::string label;
};

struct Axis {
  // Widens the range to round numbers. `whole` allows no ticks between whole numbers.
  static Axis linear(std::string title, double low, double high, bool whole = false);
  static Axis logarithmic(std::string title, double low, double high);
  // Category i lies at i. Only as many are labelled as fit across, or up, a plot.
  static Axis categories(std::string title, const std::vector<std::string>& labels, bool across);

  // Makes the range just this, and drops the ticks outside it.
  void trim(double from, double to);
  // Of the widest tick, in pixels.
  [[nodiscard]] double label_width() const;
  // From 0 at `low` to 1 at `high`.
  [[nodiscard]] double share(double value) const;

  std::string title;
  double low = 0;
  double high = 1;
  bool log = false;
  std::vector<Tick> ticks;
};

struct KeyEntry {
  std::string label;
  std::string_view colour;
};

class Canvas {
 public:
  static constexpr double kPlotWidth = 400;
  static constexpr double kPlotHeight = 250;

  // `extra_width` is left free to the right of the plot.
  Canvas(Axis x, Axis y, const std::vector<KeyEntry>& key, double extra_width = 0);

  // From data to pixels.
  [[nodiscard]] double x(double value) const { return left_ + x_.share(value) * kPlotWidth; }
  [[nodiscard]] double y(double value) const { return top_ + (1 - y_.share(value)) * kPlotHeight; }

  // These take pixels.
  void add(std::string_view element) { body_ += element; }
  void text(double x, double y, std::string_view words, std::string_view attributes = "");
  void box(double x0, double y0, double x1, double y1, std::string_view colour, std::string_view tip = "");
  // Faint lines at the ticks of the y axis.
  void grid();

  [[nodiscard]] std::string finish(std::string_view description);

 private:
  void draw_key(const std::vector<KeyEntry>& key);
  void draw_axes();

  Axis x_;
  Axis y_;
  double left_;
  double top_ = 14;
  double width_;
  std::string body_;
};

}  // namespace nupi
