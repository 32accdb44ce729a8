// Makes one run of an experiment at a time. Each thread has its own.
#pragma once

#include "experiment/experiment.hpp"
#include "experiment/meter.hpp"
#include "experiment/record.hpp"

namespace nupi {

class Runner {
 public:
  enum class Outcome : std::uint8_t { Finished, OutOfMemory, Interrupted };

  // `grid` is the model, loaded with the list_setting of each sweep.
  Runner(const Experiment& experiment, const Model& grid) : experiment_(experiment), grid_(grid) {}

  // An error in the model is a result like any other. So is want of memory, unless the caller can give more.
  Outcome run(std::uint64_t task, const Limits& limits, RunRecord& record);

 private:
  void move_to(std::uint64_t point);
  End follow(Machine& machine, Meter& meter, RunRecord& record);
  End run_until(Machine& machine, Meter& meter, Time until);

  const Experiment& experiment_;
  const Model& grid_;

  std::optional<std::uint64_t> point_;
  std::optional<Measures> measures_;
  std::string compile_error_;
  std::uint64_t point_seed_ = 0;
};

}  // namespace nupi
