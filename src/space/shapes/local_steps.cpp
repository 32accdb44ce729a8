#include "space/shapes/local_steps.hpp"

#include <numeric>

#include "machine/draws.hpp"
#include "machine/restorer.hpp"
#include "space/shapes/shape_words.hpp"
#include "stepper/moves.hpp"

namespace nupi {
namespace {

std::vector<Value> values_of_draw(Machine& machine, Party party, Distribution distribution) {
  const Program& program = machine.program();
  const Frames& frames = machine.soup().frames;
  try {
    if (auto values = outcomes(machine.heap(), distribution, machine.preview(party)))
      return *std::move(values);
    throw ValueError("continuous-draw",
                     "this draw has endlessly many values, so not every behaviour can be explored; "
                     "use bernoulli, uniform_int or one_of, or simulate the model");
  } catch (const ValueError& error) {
    throw RunError(error, program.span_of(frames.branch(party).prefix),
                   program.name_of(frames.site(party.frame).definition));
  }
}

}  // namespace

LocalSteps::LocalSteps(Universe& universe, Shapes& shapes, Labelling labelling)
    : universe_(universe),
      shapes_(shapes),
      sweeper_(shapes),
      empty_(universe.new_machine()),
      machine_(empty_),
      watcher_(universe, &map_, labelling),
      continuations_(machine_, map_, universe.most_words()) {}

void LocalSteps::forget() {
  outcomes_.clear();
  by_key_.clear();
}

void LocalSteps::reset(std::uint32_t holes) {
  machine_ = empty_;
  watcher_.listen(machine_);
  map_.clear();
  frames_.clear();
  holes_.resize(holes);
  std::iota(holes_.begin(), holes_.end(), 0);
  map_.reserve(holes);
}

void LocalSteps::load(const Shape& shape) {
  reset(shape.header.holes);
  code_.read(universe_, shape.id);
  restore_shape(machine_, code_, holes_, map_, frames_);
}

NameId LocalSteps::name_for(std::uint32_t number) {
  if (map_.thing(number) == kNone) map_.set_name(number, Restorer(machine_).add_name(std::nullopt));
  return map_.thing(number);
}

// For a step of this process, which would discard the other alternatives of its choice.
Frame LocalSteps::add(const Shape& shape, std::span<const std::uint32_t> names, std::uint32_t process) {
  for (const std::uint32_t name : names) map_.reserve(name + 1);
  const bool apart = !shape.alternatives.empty();
  code_.read(universe_, shape.id, apart ? std::optional(shape.alternatives[process]) : std::nullopt);
  frames_.clear();
  restore_shape(machine_, code_, names, map_, frames_);
  return frames_[apart ? 0 : process];
}

Outcome LocalSteps::read_outcome() {
  universe_.poll();
  Outcome outcome{watcher_.label(), watcher_.events(), {}, {}, watcher_.message, watcher_.comparisons};
  shapes_.read(machine_, map_, outcome.made);
  outcome.names_kept = sweeper_.names_kept_by(outcome.made);
  return outcome;
}

template <class WorkOut>
const Outcome& LocalSteps::remembered(const WorkOut& work_out) {
  if (const auto found = by_key_.find(key_); found != by_key_.end()) return *found->second;
  Words key = key_;  // The work may remember more.
  const Outcome& outcome = outcomes_.emplace_back(work_out());
  by_key_.emplace(std::move(key), &outcome);
  return outcome;
}

// `given` is what a draw or the environment gives the actor. Only wide choices repay a look at continuations.
template <class Take>
Outcome LocalSteps::outcome_of(const Step& step, std::span<const Value> given, const Take& take) {
  const auto work_out = [&] {
    watcher_.listen(machine_);
    take();
    return read_outcome();
  };
  const Soup& soup = machine_.soup();
  if (!shapes_.has_met_wide_choice() || soup.tentative(step.actor.frame) ||
      (step.has_partner() && soup.tentative(step.partner.frame))) {
    return work_out();
  }

  watcher_.listen(machine_);
  watcher_.stepping(step);
  if (soup.frames.branch(step.actor).kind == BranchKind::Output) {
    const std::span<const Value> message = machine_.preview(step.actor);
    watcher_.sent(machine_.channel_of(step.port), message);
    if (step.has_partner()) given = message;
  } else if (distribution_of(machine_, step.actor)) {
    machine_.preview(step.actor);
  }
  if (!watcher_.comparisons.empty()) return work_out();

  const std::vector<WatchId> events = watcher_.events();
  key_ = {UINT64_MAX, map_.size(), events.size(), given.size()};
  key_.insert(key_.end(), events.begin(), events.end());
  write_time(key_, machine_.time());
  for (const Value value : given) continuations_.append(value, key_);
  continuations_.append(step.actor, key_);
  if (step.has_partner()) continuations_.append(step.partner, key_);
  const LabelId label = watcher_.label();
  Words message = watcher_.message;
  Outcome outcome = remembered(work_out);
  outcome.label = label;
  outcome.message = std::move(message);
  return outcome;
}

Outcome LocalSteps::take(const Step& step, std::optional<Value> drawn) {
  return outcome_of(step, drawn ? std::span(&*drawn, 1) : std::span<Value>(),
                    [&] { machine_.take(step, drawn); });
}

std::vector<Step> LocalSteps::steps_of_machine(Speed speed) const {
  const Soup& soup = machine_.soup();
  std::vector<Step> steps;
  const auto add_port = [&](NameId port) {
    soup.ports.for_each_party(port, Senders, [&](Party sender, std::uint32_t /*copies*/) {
      if (soup.ports.observed(port)) steps.push_back({port, sender});
      soup.ports.for_each_party(port, Receivers, [&](Party receiver, std::uint32_t /*copies*/) {
        for (const ScopeId across : soup.ways_to_meet(machine_.heap(), port, sender, receiver))
          steps.push_back({port, sender, receiver, across});
      });
    });
  };
  if (speed == Instant) {
    soup.ports.for_each_instant(add_port);
  } else {
    soup.ports.for_each_rated(add_port);
  }
  return steps;
}

std::vector<Outcome> LocalSteps::work_out_alone(const Shape& shape, Speed speed) {
  std::vector<Outcome> found;
  for (std::uint32_t process = 0; process < shape.alternatives.size(); ++process) {
    reset(shape.header.holes);
    add(shape, holes_, process);
    take_each_step(speed, found);
  }
  if (!shape.alternatives.empty()) return found;
  load(shape);
  if (shape.header.kind == ShapeKind::Sequel) {
    found.push_back(read_outcome());
  } else {
    take_each_step(speed, found);
  }
  return found;
}

void LocalSteps::take_each_step(Speed speed, std::vector<Outcome>& found) {
  const std::vector<Step> steps = steps_of_machine(speed);
  if (steps.empty()) return;
  if (steps.size() == 1 && !distribution_of(machine_, steps[0].actor)) {
    found.push_back(take(steps[0]));
    return;
  }

  // Steps and drawn values hold for copies of the machine that they were found on.
  Machine loaded = machine_;
  const NameMap names = map_;
  const auto take_on_copy = [&](const Step& step, std::optional<Value> drawn) {
    machine_ = loaded;
    map_ = names;
    found.push_back(take(step, drawn));
  };
  for (const Step& step : steps) {
    if (const auto distribution = distribution_of(loaded, step.actor)) {
      for (const Value value : values_of_draw(loaded, step.actor, *distribution)) take_on_copy(step, value);
    } else {
      take_on_copy(step, std::nullopt);
    }
  }
}

const Outcome& LocalSteps::together(const Shape& sender, const ShapeOffer& output, const Shape& receiver,
                                    const ShapeOffer& input, std::span<const std::uint32_t> receiver_names) {
  key_.resize(2 + receiver_names.size());
  key_[0] = Word{sender.id} << 32U | static_cast<Word>(&output - sender.offers.data());
  key_[1] = Word{receiver.id} << 32U | static_cast<Word>(&input - receiver.offers.data());
  std::ranges::copy(receiver_names, key_.begin() + 2);
  return remembered([&] {
    reset(sender.header.holes);
    const Party actor{add(sender, holes_, output.process), output.branch};
    const Party partner{add(receiver, receiver_names, input.process), input.branch};
    return take({machine_.soup().frames.offer(actor).port, actor, partner});
  });
}

Outcome LocalSteps::call(DefinitionId definition) {
  reset(universe_.program->model->definitions[definition].parameters.size);
  std::vector<Value> arguments;
  arguments.reserve(holes_.size());
  for (const std::uint32_t number : holes_) arguments.push_back(Value::name(name_for(number)));
  machine_.start(definition, arguments);
  return read_outcome();
}

const Outcome& LocalSteps::with_environment(const Shape& shape, const ShapeOffer& offer, FlatValue message,
                                            bool recurs) {
  const auto work_out = [&] {
    reset(shape.header.holes);
    const Party party{add(shape, holes_, offer.process), offer.branch};
    const Step step{machine_.soup().frames.offer(party).port, party};
    if (offer.side == Senders) return take(step);
    std::vector<Value> values;
    for (const Word* next = message.data(); next != std::to_address(message.end());)
      values.push_back(unflatten(machine_.heap(), next, [&](std::uint32_t hole) { return name_for(hole); }));
    return outcome_of(step, values, [&] { machine_.receive(party, values); });
  };
  if (!recurs) return passing_ = work_out();
  key_ = {Word{shape.id} << 32U | static_cast<Word>(&offer - shape.offers.data()), UINT64_MAX};
  key_.insert(key_.end(), message.begin(), message.end());
  return remembered(work_out);
}

const Outcome& LocalSteps::retried(const Shape& shape) {
  key_ = {shape.id};
  return remembered([&] {
    reset(shape.header.holes);
    code_.read(universe_, shape.id);
    retry_shape(machine_, code_, holes_, map_);
    return read_outcome();
  });
}

const Particles& LocalSteps::later(const Shape& shape, Time delay) {
  constexpr Word kNoOffer = UINT32_MAX;
  key_ = {Word{shape.id} << 32U | kNoOffer, static_cast<Word>(delay.units), static_cast<Word>(delay.parts)};
  const auto work_out = [&] {
    if (shape.header.kind == ShapeKind::Waiting) {
      load(shape);
      machine_.advance(machine_.time() + delay);
      return read_outcome();
    }
    code_.read(universe_, shape.id);
    if (shape.header.kind != ShapeKind::Tombstone) code_.header.time = code_.header.time + delay;
    Outcome outcome{.made = {.items = {{&shapes_[code_.intern(universe_)]}}}};
    outcome.made.names.resize(shape.header.holes);
    std::iota(outcome.made.names.begin(), outcome.made.names.end(), 0);
    return outcome;
  };
  return remembered(work_out).made;
}

}  // namespace nupi
