// The path of a step: picking it, and running the code of its parties. The evaluator is compiled here.
#include "machine/sink.hpp"
#include "program/run_code.hpp"

namespace nupi {
namespace {

constexpr std::uint64_t kTidyEvery = 256;  // Steps.

std::span<const SiteId> yields_of(const Program& program, const Branch& branch) {
  return {program.yields.data() + branch.yields->first, branch.yields->size};
}

}  // namespace

void Machine::execute(Address entry) { evaluator_.run(Sink{*this}, entry); }

// Returns the first register after the variables.
[[gnu::always_inline]] inline Value* Machine::load(const Frames::View& frame) {
  const Value* const variables = frame.variables();
  const std::size_t count = frame.site->variables.size;
  Value* const registers = evaluator_.arguments();
  for (std::size_t i = 0; i < count; ++i) registers[i] = variables[i];
  return registers + count;
}

Address Machine::load_scope(Frame frame) {
  if (observer != nullptr) observer->resuming(frame);
  load(soup_.frames.view(frame));
  return soup_.frames.site(frame).entry;
}

// Runs the code that follows a branch. `stays` is the branch's, and `shared` says that others need the frame.
[[gnu::always_inline]] inline void Machine::resume(const Frames::View& process, Address entry, bool stays,
                                                   bool shared, std::span<const Value> received) {
  const ScopeId home = home_ = process.header->scope;
  Value* const registers = load(process);
  for (std::size_t i = 0; i < received.size(); ++i) registers[i] = received[i];
  if (!stays && !shared) soup_.frames.release(process);
  evaluator_.run(Sink{*this}, entry);
  if (home != kTopScope && !stays) leave(home);
}

[[gnu::always_inline]] inline void Machine::finish_step() {
  soup_.ports.refresh();
  random_.begin_stream(steps_);
}

// What `perform` comes to for two settled processes at simple sites, with nobody watching.
[[gnu::always_inline]] inline void Machine::meet(const Frames::View& sender, const Frames::View& receiver) {
  ++steps_;
  evaluator_.begin_step();
  const Site& output = *sender.site;
  const Site& input = *receiver.site;
  if (!output.stays) soup_.ports.remove(soup_.frames, sender.offers()[0], Senders);
  if (!input.stays) soup_.ports.remove(soup_.frames, receiver.offers()[0], Receivers);
  held_ = receiver.frame;
  resume(sender, output.entry, output.stays, false, {});
  resume(soup_.frames.view(std::exchange(held_, kNoFrame), input), input.entry, input.stays, false,
         evaluator_.message());
  finish_step();
}

// Whether a branch takes a member of a crowd, and yields only members of crowds.
[[gnu::always_inline]] inline bool Machine::reacts(const Frames::View& process, const Branch& branch) const {
  if (!branch.yields || soup_.crowd_at(process.header->site) != process.frame) return false;
  for (std::uint32_t i = 0; i < branch.yields->size; ++i) {
    if (soup_.crowd_at(program_->yields[branch.yields->first + i]) == kNoFrame) return false;
  }
  return true;
}

// What `perform` comes to where each party reacts, with nobody watching.
[[gnu::always_inline]] inline void Machine::react(const Frames::View& actor, const Branch& action,
                                                  const Frames::View* partner, const Branch* input) {
  ++steps_;
  if (!action.stays) soup_.leave_crowd(actor);
  if (partner != nullptr && !input->stays) soup_.leave_crowd(*partner);
  for (const SiteId site : yields_of(*program_, action)) soup_.join_crowd(site);
  if (partner != nullptr) {
    for (const SiteId site : yields_of(*program_, *input)) soup_.join_crowd(site);
  }
  finish_step();
}

[[gnu::always_inline]] inline void Machine::resume_party(Party party, const Branch& branch, bool shared,
                                                         std::span<const Value> received) {
  if (observer != nullptr) [[unlikely]]
    observer->resuming(party.frame);
  const Frames::View process = soup_.frames.view(party.frame);
  resume(process, branch.entry, branch.stays, shared, received);
  if (observer != nullptr && branch.stays && process.site->kind != SiteKind::Server) [[unlikely]]
    observer->made(party.frame);
}

// The step comes apart, so that it is passed in registers: reading a struct that was just written piece by
// piece stalls.
void Machine::perform(NameId port, Party actor_party, Party partner_party, ScopeId across) {
  if (observer != nullptr) [[unlikely]]
    observer->stepping({port, actor_party, partner_party, across});
  ++steps_;
  evaluator_.begin_step();
  port_ = port;
  const bool paired = partner_party.frame != kNoFrame;
  if (soup_.tentative(actor_party.frame) || (paired && soup_.tentative(partner_party.frame))) [[unlikely]]
    partner_party = commit({port, actor_party, partner_party, across});

  const Frames::View actor = soup_.frames.view(actor_party.frame);
  const Branch& action = soup_.frames.branches(actor)[actor_party.branch];
  const bool actor_shared = !action.stays && soup_.withdraw(actor);
  announcing_ = (!paired || observer != nullptr) && action.kind == BranchKind::Output;
  if (paired) {
    const Frames::View partner = soup_.frames.view(partner_party.frame);
    const Branch& input = soup_.frames.branches(partner)[partner_party.branch];
    const bool partner_shared = !input.stays && soup_.withdraw(partner);
    held_ = partner_party.frame;
    resume_party(actor_party, action, actor_shared, {});
    held_ = kNoFrame;
    resume_party(partner_party, input, partner_shared, evaluator_.message());
  } else {
    resume_party(actor_party, action, actor_shared, {});
  }
  announcing_ = false;
  port_ = kSilent;
  finish_step();
  if (observer != nullptr) [[unlikely]]
    observer->stepped();
}

// One part of a sequence has ended. If it was the last, the right side takes the place of the sequence.
void Machine::leave(ScopeId sequence) {
  while (sequence != kTopScope && --soup_.scopes[sequence].running == 0) {
    const Address entry = load_scope(soup_.scopes[sequence].frame);
    home_ = soup_.scopes[sequence].parent;
    soup_.release_scope(std::exchange(sequence, home_));
    execute(entry);
  }
}

[[gnu::always_inline]] inline NameId Machine::pick_rated(Time at) {
  time_ = at;
  continuous_ = true;
  next_rated_.reset();
  return soup_.ports.pick_rated(random_);
}

// Gillespie's direct method, with the first timer in the race. Gives kNone if no step comes by `until`.
[[gnu::always_inline]] inline NameId Machine::pick_later(Time until) {
  const double rate = soup_.ports.total_rate();
  if (rate == 0 && soup_.timers.empty()) return kNone;
  Time next = Time::never();
  if (rate > 0) next = next_rated_ ? *next_rated_ : time_ + Time::real(random_.exponential() / rate);
  const bool rated = soup_.timers.empty() || next < soup_.timers.first().deadline;
  if (rated && next < until) [[likely]]
    return pick_rated(next);

  if (rate > 0) next_rated_ = next;
  if (!rated) next = soup_.timers.first().deadline;
  if (next == Time::never() && until == Time::never()) {
    throw RunError(Fault::Limit,
                   {Severity::Error, "time-limit", "the next step would come after the last time, 4e18"});
  }
  if (rated) return next == until ? pick_rated(next) : kNone;
  if (!next.due_by(until)) return kNone;
  advance(next);
  return soup_.ports.pick_instant(random_);
}

// Among many enabled steps, a random one misses the cache at its port, again in the port's queue and again at
// its frames. A few steps hardly change the picks of those after them, so each of these is fetched some steps
// ahead.
[[gnu::noinline]] void Machine::look_ahead() {
  constexpr std::uint64_t kGap = 2;
  const auto at = [&](std::uint64_t gaps) -> Forecast& {
    return forecasts_[(steps_ + gaps * kGap) % forecasts_.size()];
  };
  const Ports& ports = soup_.ports;
  Forecast& far = at(3);
  far.random = random_;
  far.random.begin_stream(steps_ + 3 * kGap);
  far.port = ports.pick_instant(far.random);
  ports.prefetch(far.port);

  Forecast middle = at(2);
  Forecast near = at(1);
  for (const Side side : {Senders, Receivers}) {
    __builtin_prefetch(ports.foresee(middle.port, side, middle.random));
    const Party* const party = ports.foresee(near.port, side, near.random);
    soup_.frames.prefetch(party != nullptr ? party->frame : ports.only_frame(near.port, side));
  }
}

// Picks the parties as Soup::pick does, and takes their step by the quickest way that applies.
[[gnu::always_inline]] inline void Machine::take_on(NameId port) {
  const Ports& ports = soup_.ports;
  const Ports::Member sender = ports.pick(port, Senders, random_);
  const Frames::View a = soup_.frames.view(sender.party.frame);
  const Branch& action = soup_.frames.branches(a)[sender.party.branch];
  if (ports.observed(port)) {
    if (action.kind != BranchKind::Output && observer == nullptr && reacts(a, action)) {
      react(a, action, nullptr, nullptr);
    } else {
      perform(port, sender.party, {}, kTopScope);
    }
    return;
  }

  const Ports::Member receiver = ports.pick(port, Receivers, random_);
  const Frames::View b = soup_.frames.view(receiver.party.frame);
  if (a.site->simple && b.site->simple && observer == nullptr && !soup_.tentative(a.frame) &&
      !soup_.tentative(b.frame)) {
    meet(a, b);
  } else if (soup_.tentative(a.frame) || (a.frame == b.frame && sender.number == receiver.number)) {
    const Step step =
        soup_.pair_up(heap(), port, sender.party, receiver.party, sender.number == receiver.number, random_);
    perform(port, step.actor, step.partner, step.across);
  } else if (const Branch& input = soup_.frames.branches(b)[receiver.party.branch];
             observer == nullptr && reacts(a, action) && reacts(b, input)) {
    react(a, action, &b, &input);
  } else {
    perform(port, sender.party, receiver.party, kTopScope);
  }
}

// Takes steps up to the count `last`. Returns false if none comes by `until`.
bool Machine::run_to(std::uint64_t last, Time until) {
  constexpr std::uint64_t kMany = 8192;
  const Ports& ports = soup_.ports;
  while (steps_ < last) {
    const std::uint64_t enabled = ports.instant_steps();
    if (enabled > kMany) [[unlikely]]
      look_ahead();
    const NameId port = enabled > 0 ? ports.pick_instant(random_) : pick_later(until);
    if (port == kNone) return false;
    take_on(port);
  }
  return true;
}

End Machine::run(const Bounds& bounds) {
  try {
    while (steps_ < bounds.steps) {
      if (!run_to(std::min(bounds.steps, (steps_ / kTidyEvery + 1) * kTidyEvery), bounds.until))
        return can_step() ? End::Time : ending();
      if (steps_ % kTidyEvery == 0) tidy();
      if (limits_.interrupted()) return End::Interrupted;
    }
    return can_step() ? End::Steps : ending();
  } catch (const ValueError& error) {
    throw RunError(error, {}, "");
  } catch (const RunError& error) {
    if (error.fault != Fault::Interrupt) throw;
    return End::Interrupted;
  }
}

std::optional<Step> Machine::pick(Time until) {
  const NameId port = soup_.ports.instant_steps() > 0 ? soup_.ports.pick_instant(random_) : pick_later(until);
  return port == kNone ? std::nullopt : std::optional(soup_.pick(heap(), port, random_));
}

void Machine::take(const Step& step, std::optional<Value> drawn) {
  drawn_ = drawn;
  next_rated_.reset();
  perform(step.port, step.actor, step.partner, step.across);
  drawn_.reset();
  if (steps_ % kTidyEvery == 0) tidy();
}

void Machine::receive(Party input, std::span<const Value> message) {
  ++steps_;
  evaluator_.begin_step();
  next_rated_.reset();
  if (soup_.tentative(input.frame)) commit({soup_.frames.offer(input).port, input});
  const Branch& branch = soup_.frames.branch(input);
  resume_party(input, branch, !branch.stays && soup_.withdraw(soup_.frames.view(input.frame)), message);
  finish_step();
}

std::span<const Value> Machine::preview(Party party) {
  load(soup_.frames.view(party.frame));
  evaluator_.begin_step();
  announcing_ = previewing_ = true;
  try {
    execute(soup_.frames.branch(party).entry);
  } catch (const RunError&) {
    announcing_ = previewing_ = false;  // Nothing has changed, so the machine can go on.
    throw;
  }
  announcing_ = previewing_ = false;
  return evaluator_.message();
}

}  // namespace nupi
