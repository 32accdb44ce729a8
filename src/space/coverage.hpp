// The prefixes that have fired and the arms of conditions that have been taken, in any thread.
#pragma once

#include <atomic>

#include "machine/machine.hpp"

namespace nupi {

class Coverage {
 public:
  explicit Coverage(const Model& model)
      : model_(model), fired_(model.terms.processes.size()), taken_(fired_.size()) {}

  void note_step(const Machine& machine, const Step& step) {
    fired_[machine.soup().frames.branch(step.actor).prefix] = true;
    if (step.has_partner()) fired_[machine.soup().frames.branch(step.partner).prefix] = true;
  }
  // For all that Observer::entered hears. See CompileOptions::arms.
  void note_entry(DefinitionId entered) {
    if (entered >= model_.definitions.size()) taken_[entered - model_.definitions.size()] = true;
  }

  [[nodiscard]] bool fired(ProcessId prefix) const { return fired_[prefix]; }
  [[nodiscard]] bool taken(ProcessId arm) const { return taken_[arm]; }

 private:
  const Model& model_;
  std::vector<std::atomic<bool>> fired_;
  std::vector<std::atomic<bool>> taken_;
};

}  // namespace nupi
