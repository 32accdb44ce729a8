#include "experiment/meter.hpp"

#include "program/value_text.hpp"

namespace nupi {
namespace {

// Takes the machine out of its loop between two steps, so that the loop itself needs no test for it.
struct Stop : std::exception {};

// The values that a gauge holds for a while, safe from the calculator's collector.
class Held {
 public:
  explicit Held(Calculator& calculator) : stack_(calculator.held), first_(stack_.size()) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() { stack_.resize(first_); }

  void push(Value value) { stack_.push_back(value); }
  [[nodiscard]] std::span<const Value> values() const { return std::span(stack_).subspan(first_); }

 private:
  std::vector<Value>& stack_;
  std::size_t first_;
};

}  // namespace

Meter::Meter(const Measures& measures, Machine& machine)
    : Relay(machine),
      measures_(measures),
      calculator_(measures.calculator),
      tallies_(measures, machine),
      histories_(measures.histories.size()),
      open_(measures.restless) {
  const bool hears_code = !measures.events.empty() || !measures.offers.empty();
  hears_only_ends = !hears_code && !hands_on();
  if (!hears_code && histories_.empty() && measures.stop == kNone) stand_aside();
  if (!measures.heads.empty()) machine.watch_heads(&tallies_);
}

Meter::~Meter() { machine_.watch_heads(nullptr); }

void Meter::begin() {
  tallies_.note_offers();
  look(measures_.histories);
}

End Meter::run(const Bounds& bounds) {
  try {
    if (!stopped_) return machine_.run(bounds);
  } catch (const Stop&) {
    stopped_ = true;
  }
  return machine_.can_step() ? End::Steps : machine_.ending();
}

void Meter::read(double time, std::vector<Reading>& readings) {
  if (failure_) throw RunError(*failure_);
  if (calculator_) calculator_->now = time;
  for (const GaugeId root : measures_.roots) {
    // A series of counts is the commonest by far, and may have more samples than the run has steps.
    if (const Gauge& gauge = measures_.gauges[root]; gauge.kind == ExprKind::Count) {
      readings.emplace_back(population(gauge));
    } else {
      readings.push_back(reading(root));
    }
  }
}

void Meter::sent(NameId channel, std::span<const Value> message) {
  Relay::sent(channel, message);
  if (failure_ || measures_.events.empty()) return;
  try {
    tallies_.sent(channel, message);
  } catch (const RunError& error) {
    failure_ = error;
  }
}

void Meter::entered(DefinitionId definition, std::span<const Value> arguments) {
  Relay::entered(definition, arguments);
  tallies_.entered(definition, arguments);
}

void Meter::resuming(Frame frame) {
  Relay::resuming(frame);
  tallies_.note_offers();
}

void Meter::made(Frame frame) {
  Relay::made(frame);
  if (!measures_.offers.empty()) tallies_.made(frame);
}

void Meter::stepped() {
  Relay::stepped();
  tallies_.note_offers();
  look();
  if (stopped_) throw Stop();
}

// At each state of the run.
void Meter::look(std::span<const GaugeId> also) {
  if (also.empty() && open_.empty() && stirred_.empty() && tallies_.stirred().empty() &&
      measures_.stop == kNone)
    return;
  calculator_->now = machine_.now();
  try {
    if (!failure_) update_histories(also);
  } catch (const RunError& error) {
    failure_ = error;
  }
  tallies_.take_stirred(stirred_);
  // A stop condition may rest on what failed, and then would never hold.
  if (measures_.stop != kNone) stopped_ = failure_ || truth(measures_.stop).value_or(false);
}

// A history that holds another is restless, so inner ones come first.
void Meter::update_histories(std::span<const GaugeId> also) {
  for (const GaugeId history : also) update(measures_.gauges[history]);
  for (const auto* patterns : {&std::as_const(stirred_), &tallies_.stirred()}) {
    for (const WatchedPattern* const pattern : *patterns) {
      for (const GaugeId history : pattern->histories) update(measures_.gauges[history]);
    }
  }
  std::size_t kept = 0;
  for (const GaugeId history : open_) {
    if (update(measures_.gauges[history])) open_[kept++] = history;
  }
  open_.resize(kept);
}

bool Meter::update(const Gauge& history) {
  History& state = histories_[history.index];
  const double now = *calculator_->now;
  if (history.kind != ExprKind::TimeAverage) {
    if (!state.value && truth(history.parts[0]).value_or(false)) state.value = now;
    return !state.value;
  }
  const std::optional<double> value = as_number(reading(history.parts[0]));
  if (value == state.value) return true;
  if (state.value) {
    state.area += *state.value * (now - state.since);
    state.duration += now - state.since;
  }
  state.value = value;
  state.since = now;
  return true;
}

Meter::Result Meter::evaluate(GaugeId id) {
  const Gauge& gauge = measures_.gauges[id];
  Heap& heap = calculator_->heap();
  const auto count = [&](std::uint64_t number) { return heap.whole(static_cast<std::int64_t>(number)); };
  const auto ends_in = [&](End end) {
    return Value::boolean(!machine_.can_step() && machine_.ending() == end);
  };
  switch (gauge.kind) {
    case Gauge::kConstant: return gauge.constant;
    case Gauge::kQuery: return evaluate_query(gauge);
    case ExprKind::If: return evaluate_if(gauge);
    case ExprKind::Comprehension: return evaluate_list(gauge);
    case ExprKind::Count: return Value::small(population(gauge));
    case ExprKind::At: return Value::boolean(population(gauge) > 0);
    case ExprKind::CanSend:
    case ExprKind::CanReceive: return Value::boolean(tallies_.on_offer(gauge.index));
    case ExprKind::Did:
    case ExprKind::Entered:
      return Value::boolean(machine_.steps() > 0 &&
                            tallies_.events(gauge.index).latest_step == machine_.steps());
    case ExprKind::Events: return count(tallies_.events(gauge.index).steps);
    case ExprKind::MeanSent:
    case ExprKind::SumSent:
    case ExprKind::MinSent:
    case ExprKind::MaxSent: return evaluate_statistic(gauge);
    case ExprKind::Ever: return Value::boolean(histories_[gauge.index].value.has_value());
    case ExprKind::FirstTime: {
      const std::optional<double> time = histories_[gauge.index].value;
      return time ? Result(heap.number(*time)) : std::nullopt;
    }
    case ExprKind::TimeAverage: return evaluate_average(histories_[gauge.index]);
    case ExprKind::Steps: return count(machine_.steps());
    case ExprKind::Done: return ends_in(End::Done);
    case ExprKind::Deadlock: return ends_in(End::Deadlock);
    case ExprKind::ForAll:
    case ExprKind::Exists: return evaluate_quantifier(id);
    default: return evaluate_logic(gauge);
  }
}

Meter::Result Meter::evaluate_query(const Gauge& gauge) {
  Held arguments(*calculator_);
  for (const GaugeId part : gauge.parts) {
    const Result value = evaluate(part);
    if (!value) return std::nullopt;
    arguments.push(*value);
  }
  try {
    return calculator_->call(gauge.index, arguments.values());
  } catch (const RunError& error) {
    // A ratio before its first event, or the greatest of nothing, has no value yet.
    if (error.diagnostic.code == "division-by-zero" || error.diagnostic.code == "empty-list")
      return std::nullopt;
    throw;
  }
}

// Kleene's logic: a part with no value matters only if the others do not decide.
Meter::Result Meter::evaluate_logic(const Gauge& gauge) {
  const Terms& terms = measures_.model().terms;
  const bool decisive = gauge.kind == ExprKind::Chain
                            ? terms.operators(terms.exprs[gauge.expr])[0].kind == OperatorKind::Or
                            : gauge.kind != ExprKind::ForAll;
  bool known = true;
  for (std::size_t i = 0; i < gauge.parts.size(); ++i) {
    const bool negated = gauge.kind == ExprKind::Implies && i == 0;
    const std::optional<bool> part = truth(gauge.parts[i]);
    if (part == (decisive != negated)) return Value::boolean(decisive);
    known &= part.has_value();
  }
  return known ? Result(Value::boolean(!decisive)) : std::nullopt;
}

// `at` always has a value, so its order does not matter, and what decided last time is likely to again.
Meter::Result Meter::evaluate_quantifier(GaugeId id) {
  const Gauge& gauge = measures_.gauges[id];
  const Terms& terms = measures_.model().terms;
  if (terms.exprs[terms.ids(terms.exprs[gauge.expr].operands)[1]].kind != ExprKind::At)
    return evaluate_logic(gauge);
  const bool decisive = gauge.kind == ExprKind::Exists;
  deciders_.resize(measures_.gauges.size());
  std::uint32_t& part = deciders_[id];
  for (std::size_t left = gauge.parts.size(); left > 0; --left) {
    if ((population(measures_.gauges[gauge.parts[part]]) > 0) == decisive) return Value::boolean(decisive);
    if (++part == gauge.parts.size()) part = 0;
  }
  return Value::boolean(!decisive);
}

Meter::Result Meter::evaluate_if(const Gauge& gauge) {
  for (std::size_t i = 0; i + 1 < gauge.parts.size(); i += 2) {
    const std::optional<bool> condition = truth(gauge.parts[i]);
    if (!condition) return std::nullopt;
    if (*condition) return evaluate(gauge.parts[i + 1]);
  }
  return evaluate(gauge.parts.back());
}

Meter::Result Meter::evaluate_list(const Gauge& gauge) {
  const bool filtered = measures_.model().terms.exprs[gauge.expr].operands.size > 2;
  Held items(*calculator_);
  for (std::size_t i = 0; i < gauge.parts.size(); ++i) {
    const std::optional<bool> wanted = filtered ? truth(gauge.parts[i++]) : true;
    if (wanted == false) continue;
    const Result item = wanted ? evaluate(gauge.parts[i]) : std::nullopt;
    if (!item) return std::nullopt;
    items.push(*item);
  }
  calculator_->tidy();
  return calculator_->heap().list(items.values());
}

Meter::Result Meter::evaluate_statistic(const Gauge& gauge) {
  const EventTally& tally = tallies_.events(gauge.index);
  if (tally.steps == 0 && gauge.kind != ExprKind::SumSent) return std::nullopt;
  long double number = tally.sum;
  if (gauge.kind == ExprKind::MeanSent) number /= static_cast<long double>(tally.steps);
  if (gauge.kind == ExprKind::MinSent) number = tally.least;
  if (gauge.kind == ExprKind::MaxSent) number = tally.most;
  Heap& heap = calculator_->heap();
  if (std::abs(number) < 0x1p63L && number == std::floor(number))
    return heap.whole(static_cast<std::int64_t>(number));
  try {
    return heap.number(static_cast<double>(number));
  } catch (const ValueError& error) {
    measures_.fail(gauge.expr, error);
  }
}

Meter::Result Meter::evaluate_average(const History& history) {
  const double latest = history.value ? std::max(0.0, *calculator_->now - history.since) : 0;
  const double average = (history.area + history.value.value_or(0) * latest) / (history.duration + latest);
  return std::isfinite(average) ? Result(calculator_->heap().number(average)) : std::nullopt;
}

std::optional<bool> Meter::truth(GaugeId id) {
  const Result value = evaluate(id);
  if (!value) return std::nullopt;
  if (value->is(Value::Tag::Boolean)) return *value == kTrue;
  measures_.fail(measures_.gauges[id].expr,
                 ValueError("wrong-kind", "a condition must be true or false, but this is " +
                                              describe(calculator_->heap(), *value)));
}

Reading Meter::reading(GaugeId id) {
  const Result value = evaluate(id);
  if (!value) return {};
  if (value->is_whole()) return calculator_->heap().as_whole(*value);
  if (value->is_real()) return value->as_real();
  if (value->is(Value::Tag::Boolean)) return *value == kTrue;
  measures_.fail(measures_.gauges[id].expr,
                 ValueError("wrong-kind", "a measure must be a number, true or false, but this is " +
                                              describe(calculator_->heap(), *value)));
}

std::int64_t Meter::population(const Gauge& gauge) const {
  return gauge.index == kNone ? machine_.soup().count(measures_.model().terms.exprs[gauge.expr].target)
                              : tallies_.at_head(gauge.index);
}

}  // namespace nupi
