// Follows one run and reads its measures. It never changes the run, and it listens to the steps only if a
// measure needs them: plain counts cost nothing until they are read.
#pragma once

#include "experiment/reading.hpp"
#include "experiment/tallies.hpp"
#include "machine/relay.hpp"

namespace nupi {

class Meter : Relay {
 public:
  // The machine must be new, and run the measures' program. An observer that it has goes on hearing.
  Meter(const Measures& measures, Machine& machine);
  ~Meter() override;

  // Looks at the first state, once the machine has been started.
  void begin();
  // As the machine's own. The stop condition ends a run as a bound on its steps would, and sets `stopped`.
  End run(const Bounds& bounds);
  [[nodiscard]] bool stopped() const { return stopped_ && machine_.can_step(); }

  // Appends each measure's value at `time`, which lies between the latest step and the next. An error that a
  // measure met earlier did not disturb the run, and is thrown here.
  void read(double time, std::vector<Reading>& readings);

 private:
  // Of an `ever`, `first_time` or `time_average`.
  struct History {
    std::optional<double> value;  // The first time, or the value that has held since `since`.
    double since = 0;
    double area = 0;
    double duration = 0;
  };
  using Result = std::optional<Value>;

  void sent(NameId channel, std::span<const Value> message) override;
  void entered(DefinitionId definition, std::span<const Value> arguments) override;
  void resuming(Frame frame) override;
  void made(Frame frame) override;
  void stepped() override;

  void look(std::span<const GaugeId> also = {});
  void update_histories(std::span<const GaugeId> also);
  // Returns whether it can still change.
  bool update(const Gauge& history);

  Result evaluate(GaugeId id);
  Result evaluate_query(const Gauge& gauge);
  Result evaluate_logic(const Gauge& gauge);
  Result evaluate_quantifier(GaugeId id);
  Result evaluate_if(const Gauge& gauge);
  Result evaluate_list(const Gauge& gauge);
  Result evaluate_statistic(const Gauge& gauge);
  Result evaluate_average(const History& history);
  std::optional<bool> truth(GaugeId id);
  Reading reading(GaugeId id);
  [[nodiscard]] std::int64_t population(const Gauge& gauge) const;

  const Measures& measures_;
  std::optional<Calculator>& calculator_;
  Tallies tallies_;
  std::vector<History> histories_;
  std::vector<GaugeId> open_;                   // The restless histories that can still change.
  std::vector<const WatchedPattern*> stirred_;  // By the step before, whose `did` holds no longer.
  std::vector<std::uint32_t> deciders_;         // For a quantifier's gauge, the part that decided it last.
  std::optional<RunError> failure_;
  bool stopped_ = false;
};

}  // namespace nupi
