// A model's measures, compiled with it.
//
// Quantifiers are unrolled, which makes every pattern a constant. What is left is a tree of *gauges*: its
// leaves look at the run, and the plain expressions between them are queries for the one evaluator.
#pragma once

#include "experiment/pattern_index.hpp"
#include "program/calculator.hpp"

namespace nupi {

using GaugeId = std::uint32_t;

struct Gauge {
  // An operator or atom of the language, or one of these two.
  static constexpr ExprKind kConstant = ExprKind::Integer;
  static constexpr ExprKind kQuery = ExprKind::Apply;

  ExprKind kind = kConstant;
  ExprId expr = kNone;
  // A query's address. For an atom, its place in the list of Measures that holds its kind.
  std::uint32_t index = kNone;
  Value constant;
  std::vector<GaugeId> parts;  // A comprehension has its condition, if any, before each item.
};

// A pattern, with the definition that it names, if it names one.
struct WatchedPattern {
  DefinitionId definition = kNone;
  Pattern pattern;
  ExprId expr = kNone;
  bool captures = false;           // It picks out a number that is sent.
  std::vector<GaugeId> histories;  // Those that need a look only when patterns such as this one match.
};

struct Measures {
  // Compiles the model, and throws RunError as `compile` does. The model's one extra measure, if it has one,
  // is a condition at which runs stop.
  explicit Measures(const std::shared_ptr<const Model>& model, CompileOptions options = {});

  [[nodiscard]] const Model& model() const { return *program->model; }
  // An error at a part of a measure.
  [[noreturn]] void fail(ExprId at, const ValueError& error) const;

  std::shared_ptr<const Program> program;
  // Holds the constants, and serves one run at a time. None if there is nothing to measure.
  mutable std::optional<Calculator> calculator;
  std::vector<Gauge> gauges;
  std::vector<GaugeId> roots;  // One for each measure.
  GaugeId stop = kNone;

  std::vector<WatchedPattern> heads;   // `at` and `count`, with patterns.
  std::vector<WatchedPattern> events;  // `did` and `entered`.
  std::vector<WatchedPattern> offers;  // `can`.
  PatternIndex head_index;
  PatternIndex event_index;
  PatternIndex offer_index;        // By channel.
  std::vector<GaugeId> histories;  // `ever`, `first_time` and `time_average`, inner ones first.
  std::vector<GaugeId> restless;   // Those of them that need a look after every step.
};

}  // namespace nupi
