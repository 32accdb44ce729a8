#include "stepper/stepper.hpp"

#include <fmt/format.h>

#include "machine/report.hpp"
#include "program/value_text.hpp"
#include "stepper/addition.hpp"

namespace nupi {
namespace {

using Kind = Action::Kind;

// Refuses a step that does not send what its record says.
class MessageCheck : public Relay {
 public:
  MessageCheck(Machine& machine, const Record& record) : Relay(machine), record_(record) {}

  void sent(NameId channel, std::span<const Value> message) override {
    std::vector<std::string> values;
    for (const Value value : message) values.push_back(value_text(machine_.heap(), value));
    if (values != record_.values && !record_.fails)
      throw Refusal(fmt::format("it now sends {}", fmt::join(values, ", ")));
    Relay::sent(channel, message);
  }

 private:
  const Record& record_;
};

// Notes the processes that take each step.
class PartyTags : public Relay {
 public:
  PartyTags(World& world, Event& event) : Relay(world.machine), cast_(world.cast), event_(event) {}

  void stepping(const Step& step) override {
    event_.actor = tag(step.actor.frame);
    if (step.has_partner()) event_.partner = tag(step.partner.frame);
    if (step.actor.frame == step.partner.frame && machine_.soup().in_crowd(step.actor.frame))
      event_.partner = cast_.members(step.actor.frame)[1];
    Relay::stepping(step);
  }

 private:
  [[nodiscard]] Tag tag(Frame frame) const {
    Tag own = cast_.tag(machine_.soup(), frame);
    own.process = cast_.tag(machine_.soup(), cast_.representative(machine_.soup(), frame)).process;
    return own;
  }

  const Cast& cast_;
  Event& event_;
};

bool has_same_text(const Sources& before, const Sources& after) {
  for (FileId old = 0; old < before.size(); ++old) {
    if (before.path(old).starts_with('<')) continue;
    for (FileId file = 0; file < after.size(); ++file) {
      if (after.path(file) == before.path(old) && after.text(file) != before.text(old)) return false;
    }
  }
  return true;
}

// Repeats a run on a program that has only gained definitions. The same seed makes the same random choices.
void transplant(const History& from, History& to) {
  World world = from.world_at(0);
  Narrator narrator;
  Finder finder;
  while (world.position < from.position()) {
    const Action& action = from.action_at(world.position);
    Action same = action;
    if (action.kind == Kind::Chosen) {
      if (action.move.delay != Move::Delay::None)
        world.machine.advance(action.move.time, action.move.delay == Move::Delay::Rate);
      Record record = narrator.outline(world.machine, action.move.step);
      record.values.resize(world.machine.soup().frames.branch(action.move.step.actor).arity);
      same.move = finder.locate(to.machine(), record);
    }
    world.apply(action);
    to.extend(same);
  }
}

}  // namespace

Stepper::Stepper(Setup setup, const std::shared_ptr<const Model>& model)
    : setup_(std::move(setup)), history_(start(model)) {}

History Stepper::start(const std::shared_ptr<const Model>& model) const {
  try {
    Machine machine(compile(model, options_for_cast(*model)), setup_.seed, {setup_.memory, setup_.interrupt});
    machine.untimed = setup_.untimed;
    return History(machine, setup_.interrupt);
  } catch (const RunError& error) {
    throw ModelError({error.diagnostic}, model, error.fault);
  }
}

std::shared_ptr<const Model> Stepper::load_with(
    std::span<const std::shared_ptr<const Addition>> additions) const {
  LoadOptions options = setup_.options;
  for (const auto& addition : additions) options.with.push_back(addition->source);
  Loaded loaded = load(setup_.input, options);
  auto model = std::make_shared<const Model>(std::move(loaded.model));
  if (has_errors(loaded.diagnostics)) throw ModelError(std::move(loaded.diagnostics), model);
  return model;
}

std::shared_ptr<const Scene> Stepper::scene() const {
  if (!scene_) scene_ = std::make_shared<const Scene>(world());
  return scene_;
}

void Stepper::changed() {
  scene_.reset();
  ++revision_;
}

// Puts the world right again if a change fails part of the way.
template <class Change>
auto Stepper::guarded(const Change& change) {
  try {
    return change();
  } catch (const RunError& error) {
    const Diagnostic diagnostic = explain(error, machine());
    if (error.fault == Fault::Interrupt) *setup_.interrupt = false;
    history_.restore();
    throw ModelError({diagnostic}, machine().program().model, error.fault);
  } catch (...) {
    history_.restore();
    throw;
  }
}

bool Stepper::extend(const Action& action, Time until) {
  const std::uint64_t before = position();
  const std::uint64_t lines = world().lines;
  if (!history_.extend(action, until)) return false;
  notes_.erase(notes_.lower_bound(before), notes_.end());
  std::erase_if(midway_, [&](std::uint64_t at) { return at >= before; });
  if (loop_ && before < loop_->end) loop_.reset();
  changed();
  if (log && world().lines > lines) log(world().output.back());
  return true;
}

void Stepper::take(const Move& move, const std::string& drawn) {
  guarded([&] { return extend({Kind::Chosen, move, drawn}); });
}

Stepper::Stop Stepper::run(const RunLimits& limits) {
  using Reason = Stop::Reason;
  const Stop stop = guarded([&]() -> Stop {
    const BreakpointWatcher watch(history_.machine(), limits.breakpoints);
    for (std::uint64_t taken = 0; taken < limits.steps; ++taken) {
      if (!machine().can_step()) return {Reason::Ended};
      if (setup_.interrupt != nullptr && setup_.interrupt->exchange(false)) return {Reason::Interrupt};
      if (taken > 0 && std::chrono::steady_clock::now() > limits.deadline) return {Reason::Deadline};
      if (!extend({}, limits.until)) return {Reason::Time};
      if (watch.hit != nullptr) return {Reason::Breakpoint, watch.hit};
    }
    return {Reason::Steps};
  });
  if (stop.reason == Reason::Time) {
    history_.restore();  // The pick that came too late used the generator, and will not be replayed.
    if (limits.until > machine().time()) wait(limits.until);
  }
  return stop;
}

void Stepper::wait(Time until) {
  const Soup& soup = machine().soup();
  if (soup.ports.instant_steps() > 0) throw Refusal("time passes only when no instant step is enabled");
  if (!soup.timers.empty()) until = std::min(until, soup.timers.first().deadline);
  if (until == Time::never()) throw Refusal("no timer is running, so say how long to wait");
  if (until < machine().time()) throw Refusal(fmt::format("the time is already {}", machine().now()));
  extend({Kind::Wait, {.time = until}});
}

// A program cannot change under its machine, so the run is repeated on a new one that has the process too.
void Stepper::add(std::string_view process, bool by_environment) {
  auto additions = history_.additions_so_far();
  additions.push_back(std::make_shared<const Addition>(
      make_addition(*scene(), process, additions.size() + 1, by_environment)));
  const std::shared_ptr<const Model> wider = load_with(additions);
  if (!has_same_text(model().sources, wider->sources))
    throw Refusal("the model's files have changed; 'reload' them first");
  History next = start(wider);
  try {
    transplant(history_, next);
    next.extend({.kind = Kind::Add, .addition = additions.back()});
  } catch (const RunError& error) {
    throw ModelError({error.diagnostic}, wider, error.fault);
  }
  notes_.erase(notes_.lower_bound(position()), notes_.end());
  std::erase_if(midway_, [&](std::uint64_t at) { return at >= position(); });
  loop_.reset();
  history_ = std::move(next);
  finder_ = {};
  changed();
}

std::vector<Opportunity> Stepper::opportunities() const {
  return setup_.open ? opportunities_in(*scene()) : std::vector<Opportunity>();
}

void Stepper::meet(const Opportunity& opportunity, std::string_view values) {
  Stepper trial = *this;
  trial.add(partner_for(*scene(), opportunity, values), true);
  const std::uint64_t midway = trial.position();
  trial.take(meeting_with(*trial.scene(), opportunity, trial.history_.additions_so_far().back()->definition));
  trial.midway_.push_back(midway);
  *this = std::move(trial);
}

std::uint64_t Stepper::position_after(std::uint64_t moves, bool back) const {
  const std::uint64_t room = back ? position() : length() - position();
  moves = std::min(moves, room);
  for (std::size_t i = 0; i < midway_.size(); ++i) {
    const std::uint64_t away = back ? position() - midway_[midway_.size() - 1 - i] : midway_[i] - position();
    if (away > 0 && away <= moves && moves < room) ++moves;
  }
  return back ? position() - moves : position() + moves;
}

void Stepper::seek(std::uint64_t position) {
  history_.seek(std::min(position, length()));
  changed();
}

void Stepper::seek_step(std::uint64_t step) {
  const std::optional<std::uint64_t> found = history_.position_of_step(step);
  if (!found) throw Refusal(fmt::format("the run has no step {}", step));
  seek(*found);
}

void Stepper::follow_step(const Record& record) {
  guarded([&] {
    const Move move = finder_.locate(history_.machine(), record);
    const MessageCheck check(history_.machine(), record);
    const bool drew = record.kind == Record::Kind::Draw && !record.values.empty();
    return extend({Kind::Chosen, move, drew ? record.values[0] : ""});
  });
}

std::optional<Stepper::Parting> Stepper::follow(const Record& record) {
  try {
    if (record.is_step()) {
      follow_step(record);
    } else if (record.kind == Record::Kind::Add) {
      add(record.process, record.by_environment);
    } else {
      const Timers& timers = machine().soup().timers;
      if (!timers.empty() && timers.first().deadline < record.clock) throw Refusal("a timer ends first");
      wait(record.clock);
    }
  } catch (const Refusal& refusal) {
    return Parting{record, refusal.what()};
  } catch (const ModelError& error) {
    return Parting{record, error.diagnostics.front().message, error};
  }
  if (!record.notes.empty() && !record.fails) notes_[position() - 1] = record.notes;
  return std::nullopt;
}

std::optional<Stepper::Parting> Stepper::replay(TraceReader& trace) {
  std::optional<std::uint64_t> loop_start;
  while (const std::optional<Record> record = trace.next()) {
    if (record->starts_loop) loop_start = position();
    if (auto parting = follow(*record)) return parting;
  }
  if (loop_start) loop_ = {*loop_start, position()};
  return std::nullopt;
}

std::optional<Stepper::Parting> Stepper::reload() {
  Stepper fresh(setup_, load_with({}));
  std::optional<Parting> parting;
  walk(0, length(), [&](const Event& event) {
    if (!parting) parting = fresh.follow(event.record);
  });
  fresh.seek(position());
  fresh.log = std::move(log);
  fresh.revision_ = revision_ + 1;
  *this = std::move(fresh);
  return parting;
}

void Stepper::walk(std::uint64_t from, std::uint64_t to,
                   const std::function<void(const Event&)>& visit) const {
  if (from >= to) return;
  World world = history_.world_at(from);
  Event event;
  Recorder recorder(world.machine, [&](const Record& record) { event.record = record; });
  recorder.narrator = world.narrator;
  recorder.narrator.who = [&](Frame frame) { return world.cast.who(world.machine, frame); };
  const PartyTags tags(world, event);
  while (world.position < to) {
    const Action& action = history_.action_at(world.position);
    const std::uint64_t lines = world.lines;
    event = {};
    world.apply(action);
    if (world.lines > lines) event.logged = world.output.back();
    if (action.kind > Kind::Chosen) {
      event.record = {.kind = action.addition ? Record::Kind::Add : Record::Kind::Wait,
                      .step = world.machine.steps(),
                      .time = world.machine.now(),
                      .clock = world.machine.time(),
                      .process = action.addition ? action.addition->text : "",
                      .by_environment = action.addition && action.addition->by_environment};
    }
    event.position = world.position;
    event.record.starts_loop = loop_ && loop_->start + 1 == world.position;
    if (const auto notes = notes_.find(world.position - 1); notes != notes_.end())
      event.record.notes = notes->second;
    visit(event);
  }
}

TraceHeader Stepper::header() const {
  TraceHeader header{setup_.input.path, setup_.options.settings, {}, setup_.options.main, setup_.seed,
                     setup_.untimed,    setup_.options.dialect};
  for (const Input& with : setup_.options.with) header.with.push_back(with.path);
  return header;
}

void Stepper::save(const std::function<void(const Record&)>& write) const {
  walk(0, position(), [&](const Event& event) {
    Record record = event.record;
    record.starts_loop = record.starts_loop && loop_->end == position();
    write(record);
  });
}

}  // namespace nupi
