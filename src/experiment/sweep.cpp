#include "experiment/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace nupi {
namespace {

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// At each separator that is in no brackets and no text.
std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted) {
      i += c == '\\' ? 1 : 0;
    } else if (c == '(' || c == '[' || c == ')' || c == ']') {
      depth += c == '(' || c == '[' ? 1 : -1;
    } else if (depth == 0 && i >= start && text.substr(i).starts_with(separator)) {
      parts.push_back(trim(text.substr(start, i - start)));
      start = i + separator.size();
    }
  }
  parts.push_back(trim(text.substr(start)));
  return parts;
}

[[noreturn]] void reject(const Sweep& sweep, std::string_view why) {
  throw ExperimentError(fmt::format("--sweep {}: {}", sweep.param, why));
}

void add_value(Sweep& sweep, std::string value) {
  if (sweep.values.size() == kMaxSweepValues)
    reject(sweep, fmt::format("a sweep may have at most {} values", kMaxSweepValues));
  sweep.values.push_back(std::move(value));
}

// Counts in units of the last decimal place, so that 0..1:0.1 holds 0.3 and not 0.30000000000000004.
void add_range(Sweep& sweep, std::string_view text) {
  const auto parts = split(text, ":");
  const auto ends = split(parts[0], "..");
  const auto from = parse_number(ends.front());
  const auto to = parse_number(ends.back());
  const auto step = parts.size() == 1 ? 1 : parse_number(parts[1]);
  if (parts.size() > 2 || ends.size() != 2 || !from || !to || !step)
    reject(sweep, fmt::format("a range is FROM..TO or FROM..TO:STEP, in numbers, but got '{}'", text));
  if (*step == 0 || (*to - *from) / *step < 0)
    reject(sweep, fmt::format("the range '{}' is empty; to count down, write a step below 0", text));

  constexpr double kExact = 1e15;
  const std::array numbers{*from, *to, *step};
  double scale = 1;
  while (scale <= kExact &&
         !std::ranges::all_of(numbers, [&](double x) { return std::round(x * scale) / scale == x; }))
    scale *= 10;
  if (scale > kExact || std::ranges::any_of(numbers, [&](double x) { return std::abs(x) * scale > kExact; }))
    reject(sweep, fmt::format("the range '{}' needs more than 15 digits; list its values instead", text));
  if (scale > 1 && parts.size() == 1)
    reject(sweep, fmt::format("the range '{0}' needs a step, as in '{0}:0.1'", text));

  const auto units = [&](double x) { return std::llround(x * scale); };
  for (long long i = 0; i <= (units(*to) - units(*from)) / units(*step); ++i)
    add_value(sweep, fmt::to_string(static_cast<double>(units(*from) + i * units(*step)) / scale));
}

// Equal values would have equal seeds, and pass for more evidence than they are.
void check_distinct(const Sweep& sweep) {
  std::set<std::string> seen;
  for (const std::string& value : sweep.values) {
    const auto number = parse_number(value);
    if (!seen.insert(number && std::abs(*number) < 0x1p53 ? fmt::to_string(*number) : value).second)
      reject(sweep, fmt::format("the value {} comes twice", value));
  }
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || rest != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

Sweep parse_sweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  Sweep sweep{std::string(trim(text.substr(0, equals)))};
  if (equals == std::string_view::npos || sweep.param.empty()) {
    throw ExperimentError(
        fmt::format("--sweep needs NAME=VALUES, such as K=1,2,5 or K=1..50, but got '{}'", text));
  }
  for (const std::string_view item : split(text.substr(equals + 1), ",")) {
    if (item.empty()) reject(sweep, "a value is missing");
    if (split(item, "..").size() > 1) {
      add_range(sweep, item);
    } else {
      add_value(sweep, std::string(item));
    }
  }
  check_distinct(sweep);
  return sweep;
}

std::string list_setting(const Sweep& sweep) {
  return fmt::format("{}=[{}]", sweep.param, fmt::join(sweep.values, ", "));
}

void narrow_to_point(Model& copy, const Model& grid, const Experiment& experiment, std::uint64_t point) {
  const Terms& terms = grid.terms;
  const std::vector<std::size_t> places = experiment.coordinates(point);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Sweep& sweep = experiment.sweeps[i];
    const auto param = std::ranges::find(grid.params, terms.symbols.find(sweep.param), &Param::name);
    const Expr& list = terms.exprs[param->value];
    if (list.kind != ExprKind::List || list.operands.size != sweep.values.size())
      reject(sweep, "each value must be one expression");
    copy.params[static_cast<std::size_t>(param - grid.params.begin())].value =
        terms.ids(list.operands)[places[i]];
  }
}

}  // namespace nupi
