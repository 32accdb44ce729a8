#include "experiment/runner.hpp"

#include <fmt/format.h>

#include <map>

#include "experiment/sweep.hpp"
#include "machine/report.hpp"
#include "program/value_text.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMostBytesKept = std::size_t{1} << 20U;  // Of a machine, from one run to the next.

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = text.size();
  for (const char c : text) hash = scramble(hash + static_cast<unsigned char>(c));
  return hash;
}

// Of the values themselves, so it is the same whether they come from the file, -D or a sweep, in any order.
std::uint64_t hash_params(const Program& program) {
  const Model& model = *program.model;
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < model.params.size(); ++i)
    sum += hash_text(model.terms.symbols[model.params[i].name] + "=" +
                     value_text(program.heap, program.constants[i]));
  return sum;
}

// 48 bits, which spreadsheets and JSON readers keep exactly. The odd factor gives each run its own.
std::uint64_t seed_of(std::uint64_t point_seed, std::uint64_t run) {
  return (point_seed + run * 0x9E3779B97F4BULL) & ((std::uint64_t{1} << 48U) - 1);
}

// Watches some more steps to see who takes them.
[[noreturn]] void fail_for_standstill(Machine& machine, std::uint64_t limit) {
  constexpr int kStepsWatched = 1000;
  constexpr std::size_t kMostNamed = 8;
  machine.observer = nullptr;
  const Program& program = machine.program();
  std::map<std::string, Span> busy;
  for (int i = 0; i < kStepsWatched; ++i) {
    const std::optional<Step> step = machine.pick(machine.time());
    if (!step) break;
    for (const Party party : {step->actor, step->partner}) {
      if (party.frame == kNoFrame || busy.size() == kMostNamed) continue;
      busy.try_emplace(program.name_of(machine.soup().frames.site(party.frame).definition),
                       program.span_of(machine.soup().frames.branch(party).prefix));
    }
    machine.take(*step);
  }
  Diagnostic diagnostic{Severity::Error, "time-stands-still",
                        fmt::format("this run never lets time pass: it took more than {} steps at time {}",
                                    limit, machine.now())};
  for (const auto& [name, span] : busy) {
    if (diagnostic.span.file == kNoFile) diagnostic.span = span;
    diagnostic.notes.push_back({fmt::format("{} keeps stepping", name), span});
  }
  diagnostic.notes.push_back({"if that is meant, bound the runs with --steps, or raise --max-instant"});
  throw RunError(Fault::Limit, std::move(diagnostic));
}

}  // namespace

Runner::Outcome Runner::run(std::uint64_t task, const Limits& limits, RunRecord& record) {
  move_to(task / experiment_.runs);
  const RunRecord blank{
      .task = task, .seed = seed_of(point_seed_, task % experiment_.runs), .error = compile_error_};
  record = blank;  // A copy, since a move would give up the storage.
  Outcome outcome = Outcome::Finished;
  if (measures_) {
    Machine& machine = started_ ? *(machine_ = started_) : machine_.emplace(measures_->program, record.seed);
    machine.reseed(record.seed, limits);
    Meter meter(*measures_, machine);
    try {
      if (!started_) start();
      const End end = follow(machine, meter, record);
      if (end == End::Interrupted) return Outcome::Interrupted;
      record.time = end == End::Time ? *experiment_.until : machine.now();
      meter.read(record.time, record.finals);
      record.ending = meter.stopped() ? Ending::Stop : static_cast<Ending>(end);
    } catch (const RunError& error) {
      if (error.fault == Fault::Interrupt) return Outcome::Interrupted;
      if (error.diagnostic.code == "memory-limit") outcome = Outcome::OutOfMemory;
      record.time = machine.now();
      record.error = render(explain(error, machine), grid_.sources);
      record.finals.clear();
    }
    record.steps = machine.steps();
  }
  if (machine_ && machine_->bytes_held() > kMostBytesKept) machine_.reset();
  const std::size_t measures = experiment_.measures.size();
  record.finals.resize(measures);
  if (measures > 0) record.samples.resize(record.samples.size() / measures * measures);
  return outcome;
}

void Runner::move_to(std::uint64_t point) {
  if (std::exchange(point_, point) == point) return;
  std::uint64_t params = 0;
  try {
    compile_error_.clear();
    started_.reset();
    machine_.reset();
    measures_.reset();
    if (!model_) model_ = std::make_shared<Model>(grid_);
    narrow_to_point(*model_, grid_, experiment_, point);
    params = hash_params(*measures_.emplace(model_).program);
    count_series_.emplace(*measures_);
  } catch (const RunError& error) {
    compile_error_ = render(error.diagnostic, grid_.sources);
    params = hash_text(experiment_.label(point));
  }
  point_seed_ = scramble(scramble(experiment_.seed) + params);
}

// A short run spends much of its time on its start. Later runs copy that, unless a measure must hear it.
void Runner::start() {
  machine_->start(grid_.main);
  const bool heard = machine_->observer != nullptr || machine_->soup().head_watcher != nullptr;
  if (!heard && experiment_.runs > 1 && machine_->bytes_held() <= kMostBytesKept) started_ = machine_;
}

End Runner::follow(Machine& machine, Meter& meter, RunRecord& record) {
  meter.begin();
  const std::optional<std::uint64_t> samples = experiment_.samples();
  for (std::uint64_t i = 0; i != samples; ++i) {
    if (i == kMaxSamples) {
      const auto message = fmt::format(
          "this run outlasts the limit of {} samples: set --until, or a longer --sample", kMaxSamples);
      throw RunError(ValueError("sample-limit", message, Fault::Limit), {}, "");
    }
    if (i == sample_times_.size())
      exact_sample_times_.push_back(Time::decimal(sample_times_.emplace_back(experiment_.sample_time(i))));
    if (const End end = run_until(machine, meter, exact_sample_times_[i]); end != End::Time) return end;
    meter.read(sample_times_[i], record.samples);
    i += count_series_->read_ahead(machine, experiment_.steps.value_or(UINT64_MAX),
                                   std::span(exact_sample_times_).subspan(i + 1), record.samples);
  }
  return run_until(machine, meter, experiment_.until ? Time::decimal(*experiment_.until) : Time::never());
}

// The machine pauses now and then, to show whether its clock has moved.
End Runner::run_until(Machine& machine, Meter& meter, Time until) {
  if (experiment_.steps) return meter.run({*experiment_.steps, until});
  const std::uint64_t stride = experiment_.max_instant / 64 + 1;
  for (std::uint64_t still = 0; still <= experiment_.max_instant;) {
    const Time before = machine.time();
    const End end = meter.run({machine.steps() + stride, until});
    if (end != End::Steps || meter.stopped()) return end;
    still = machine.time() == before ? still + stride : 0;
  }
  fail_for_standstill(machine, experiment_.max_instant);
}

}  // namespace nupi
