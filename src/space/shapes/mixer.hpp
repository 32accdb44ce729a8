// Takes a local step among other particles: puts its outcome in place of those that took it.
#pragma once

#include "space/shapes/local_steps.hpp"

namespace nupi {

// These throw RunError.
class Mixer {
 public:
  Mixer(Shapes& shapes, LocalSteps& steps, Particles& mixture)
      : shapes_(shapes), steps_(steps), mixture_(mixture) {}

  // Of the latest step, with the right sides of `;` that it started. The holes are the mixture's names.
  std::vector<WatchId> events;
  std::vector<Comparison> comparisons;
  bool may_leave_garbage = false;  // Where there was none before.

  // The outcome's names are the particle's, then those `received`, and then new ones.
  void step(std::uint32_t particle, const Outcome& outcome, std::span<const std::uint32_t> received = {});
  LabelId meet(Meeting output, Meeting input);

 private:
  void begin(std::uint32_t particle);
  void replace(std::initializer_list<std::uint32_t> consumed, const Outcome& outcome);
  void start_sequels();

  Shapes& shapes_;
  LocalSteps& steps_;
  Particles& mixture_;
  std::vector<std::uint32_t> inputs_;  // The mixture's names, by their numbers in the outcome.
  std::vector<std::uint32_t> receiver_names_;
  std::vector<std::uint32_t> sequences_;  // Those that have lost a part.
};

}  // namespace nupi
