// Makes one run of an experiment at a time. Each thread has its own.
#pragma once

#include "experiment/count_series.hpp"
#include "experiment/experiment.hpp"
#include "experiment/meter.hpp"
#include "experiment/record.hpp"

namespace nupi {

// It has its cache lines to itself, since each thread's lies beside the next.
class alignas(64) Runner {
 public:
  enum class Outcome : std::uint8_t { Finished, OutOfMemory, Interrupted };

  // `grid` is the model, loaded with the list_setting of each sweep.
  Runner(const Experiment& experiment, const Model& grid) : experiment_(experiment), grid_(grid) {}

  // An error in the model is a result like any other. So is want of memory, unless the caller can give more.
  Outcome run(std::uint64_t task, const Limits& limits, RunRecord& record);

 private:
  void move_to(std::uint64_t point);
  void start();
  End follow(Machine& machine, Meter& meter, RunRecord& record);
  End run_until(Machine& machine, Meter& meter, Time until);

  const Experiment& experiment_;
  const Model& grid_;

  // As far as any run has come.
  std::vector<double> sample_times_;
  std::vector<Time> exact_sample_times_;

  std::optional<std::uint64_t> point_;
  std::shared_ptr<Model> model_;  // A copy of the grid, narrowed to that point.
  std::optional<Measures> measures_;
  std::optional<CountSeries> count_series_;
  std::string compile_error_;
  std::uint64_t point_seed_ = 0;
  std::optional<Machine> started_;  // The first state of each run there, if it is kept.
  std::optional<Machine> machine_;  // It outlives a run so that its storage is used again.
};

}  // namespace nupi
