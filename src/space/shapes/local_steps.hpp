// The steps of one particle or of two. Each is taken once, by a real machine, and then remembered, so the
// search and the simulator cannot disagree about what a step does.
#pragma once

#include "space/shapes/continuations.hpp"
#include "space/shapes/event_watcher.hpp"
#include "space/shapes/sweeper.hpp"

namespace nupi {

// These throw RunError. Their results last until `forget`.
class LocalSteps {
 public:
  LocalSteps(Universe& universe, Shapes& shapes, Labelling labelling = Labelling::ByMessage);

  // Silent steps, observed outputs, and steps within a unit. For a Sequel, its start.
  const std::vector<Outcome>& alone(const Shape& shape, Speed speed) {
    if (!shape.outcomes[speed]) shape.outcomes[speed] = work_out_alone(shape, speed);
    return *shape.outcomes[speed];
  }
  // The sender's names are numbered by its holes, and the receiver's as given.
  const Outcome& together(const Shape& sender, const ShapeOffer& output, const Shape& receiver,
                          const ShapeOffer& input, std::span<const std::uint32_t> receiver_names);
  // The particle when this much time has passed, which is no more than its first timer has left. It may be
  // negative.
  const Particles& later(const Shape& shape, Time delay);

  // These three are for a program with an environment.
  // A call, whose arguments are the first names of the outcome.
  Outcome call(DefinitionId definition);
  // The environment takes an output, or gives an input these values. Their holes are the shape's, then
  // others.
  // Unless it `recurs`, the outcome is not remembered, and lasts only until the next such call.
  const Outcome& with_environment(const Shape& shape, const ShapeOffer& offer, FlatValue message,
                                  bool recurs);
  // The particle once its waiting matches have been tried again.
  const Outcome& retried(const Shape& shape);

  [[nodiscard]] std::size_t size() const { return outcomes_.size(); }
  void forget();

 private:
  std::vector<Outcome> work_out_alone(const Shape& shape, Speed speed);
  void take_each_step(Speed speed, std::vector<Outcome>& found);
  std::vector<Step> steps_of_machine(Speed speed) const;
  void reset(std::uint32_t holes);
  void load(const Shape& shape);
  NameId name_for(std::uint32_t number);
  Frame add(const Shape& shape, std::span<const std::uint32_t> names, std::uint32_t process);
  Outcome read_outcome();
  template <class Take>
  Outcome outcome_of(const Step& step, std::span<const Value> given, const Take& take);
  Outcome take(const Step& step, std::optional<Value> drawn = {});
  template <class WorkOut>
  const Outcome& remembered(const WorkOut& work_out);

  Universe& universe_;
  Shapes& shapes_;
  Sweeper sweeper_;
  std::deque<Outcome> outcomes_;
  boost::unordered_flat_map<Words, const Outcome*, WordsHash> by_key_;
  Words key_;
  Outcome passing_;

  const Machine empty_;
  Machine machine_;
  NameMap map_;
  EventWatcher watcher_;
  Continuations continuations_;
  ShapeCode code_;
  std::vector<Frame> frames_;
  std::vector<std::uint32_t> holes_;
};

}  // namespace nupi
