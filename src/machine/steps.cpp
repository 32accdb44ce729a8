// The path of a step: picking it, and running the code of its parties. The evaluator is compiled here.
#include "machine/sink.hpp"
#include "program/run_code.hpp"

namespace nupi {
namespace {

constexpr std::uint64_t kTidyEvery = 256;  // Steps.

// Most processes have few variables, and most messages few values.
[[gnu::always_inline]] inline void copy_few(const Value* from, std::size_t count, Value* to) {
  constexpr std::size_t kFew = 4;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kFew; ++i) {
    if (i == count) return;
    to[i] = from[i];
  }
  for (std::size_t i = kFew; i < count; ++i) to[i] = from[i];
}

bool is_fleeting(const Frames::View& process) {
  return process.site->fleeting && process.header->scope == kTopScope;
}

}  // namespace

void Machine::execute(Address entry) { evaluator_.run(Sink{*this}, entry); }

// Returns the first register after the variables.
[[gnu::always_inline]] inline Value* Machine::load(const Frames::View& frame) {
  const Value* const variables = frame.variables();
  const std::size_t count = frame.site->variables.size;
  Value* const registers = evaluator_.arguments();
  copy_few(variables, count, registers);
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
  copy_few(received.data(), received.size(), load(process));
  if (!stays && !shared) soup_.frames.release(process);
  evaluator_.run(Sink{*this}, entry);
  if (home != kTopScope && !stays) leave(home);
}

[[gnu::always_inline]] inline void Machine::finish_step() {
  soup_.ports.refresh();
  random_ = random_.stream(steps_);
}

// What `perform` comes to for two settled processes at simple sites, with nobody watching, once their offers
// are taken back.
template <bool kFleeting>
[[gnu::always_inline]] inline void Machine::meet(const Frames::View& sender, const Frames::View& receiver) {
  ++steps_;
  evaluator_.begin_step();
  const auto go_on = [&](const Frames::View& process,
                         std::span<const Value> received) __attribute__((always_inline)) {
    // What the compiler may take for granted.
    if (process.site->branches.size != 1 || (kFleeting && process.header->scope != kTopScope))
      __builtin_unreachable();
    resume(process, process.site->entry, !kFleeting && process.site->stays, false, received);
  };
  const Site& input = *receiver.site;
  held_ = receiver.frame;
  go_on(sender, {});
  go_on(soup_.frames.view(std::exchange(held_, kNoFrame), input), evaluator_.message());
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

[[gnu::always_inline]] inline Ports::Pick Machine::pick_rated(Time at) {
  time_ = at;
  continuous_ = true;
  next_rated_.reset();
  return soup_.ports.pick_rated(random_);
}

// Gillespie's direct method, with the first timer in the race. Gives no port if no step comes by `until`.
[[gnu::always_inline]] inline Ports::Pick Machine::pick_later(Time until) {
  const double rate = soup_.ports.total_rate();
  if (rate == 0 && soup_.timers.empty()) return {};
  Time next = Time::never();
  if (rate > 0) next = next_rated_ ? *next_rated_ : time_.after_a_wait(rate, random_);
  const bool rated = soup_.timers.empty() || next < soup_.timers.first().deadline;
  if (rated && next < until) [[likely]]
    return pick_rated(next);

  if (rate > 0) next_rated_ = next;
  if (!rated) next = soup_.timers.first().deadline;
  if (next == Time::never() && until == Time::never()) fail_for_time();
  if (rated) return next == until ? pick_rated(next) : Ports::Pick();
  if (!next.due_by(until)) return {};
  advance(next);
  return {soup_.ports.pick_instant(random_)};
}

// Takes the commonest step of all, if this is one: two simple processes with a port to themselves.
[[gnu::always_inline]] inline bool Machine::meet_alone(NameId port) {
  const auto [sender, receiver] = soup_.ports.lone_pair(port);
  if (receiver == kNoFrame) return false;
  const Frames::View a = soup_.frames.view(sender);
  const Frames::View b = soup_.frames.view(receiver);
  if (!is_fleeting(a) || !is_fleeting(b)) return false;
  soup_.ports.remove_lone_pair(port);
  meet<true>(a, b);
  return true;
}

// Picks the parties as Soup::pick does, and takes their step by the quickest way that applies.
[[gnu::noinline]] void Machine::take_on(NameId port) {
  Ports& ports = soup_.ports;
  const Ports::Member sender = ports.pick(port, Senders, random_);
  if (ports.observed(port)) {
    perform(port, {sender.party.frame, sender.party.branch}, {}, kTopScope);
    return;
  }
  const Ports::Member receiver = ports.pick(port, Receivers, random_);
  const Frames::View a = soup_.frames.view(sender.party.frame);
  const Frames::View b = soup_.frames.view(receiver.party.frame);
  if (a.site->simple && b.site->simple && observer == nullptr && !soup_.tentative(a.frame) &&
      !soup_.tentative(b.frame)) {
    if (!a.site->stays) ports.remove(soup_.frames, {port, a.offers()[0].position}, Senders);
    if (!b.site->stays) ports.remove(soup_.frames, {port, b.offers()[0].position}, Receivers);
    meet<false>(a, b);
  } else if (soup_.tentative(a.frame) || (a.frame == b.frame && sender.number == receiver.number)) {
    const Step step =
        soup_.pair_up(heap(), port, sender.party, receiver.party, sender.number == receiver.number, random_);
    perform(port, step.actor, step.partner, step.across);
  } else {
    perform(port, {a.frame, sender.party.branch}, {b.frame, receiver.party.branch}, kTopScope);
  }
}

// Takes instant steps while there are any, up to the count `last`.
[[gnu::noinline]] void Machine::run_instant(std::uint64_t last) {
  const Ports& ports = soup_.ports;
  while (steps_ < last) {
    const std::uint64_t enabled = ports.instant_steps();
    NameId port = kSilent;
    if (enabled == 1) {
      port = ports.only_instant();
    } else {
      if (enabled == 0) return;
      if (Lookahead::is_worthwhile(soup_)) [[unlikely]]
        lookahead_.fetch(soup_, random_, steps_);
      port = ports.pick_instant(random_);
    }
    if (observer != nullptr || !meet_alone(port)) take_on(port);
  }
}

// Lets time pass and takes a step, and goes on for as long as the steps are reactions. Returns false if no
// step comes by `until`.
[[gnu::noinline]] bool Machine::run_later(std::uint64_t last, Time until) {
  do {
    const Ports::Pick pick = pick_later(until);
    if (pick.port == kNone) return false;
    const bool needs_code = observer != nullptr && !observer->hears_only_ends;
    if (needs_code || !kinetics_.react(*program_, heap(), soup_, pick, random_)) {
      take_on(pick.port);
      break;
    }
    random_ = random_.stream(++steps_);
    if (observer != nullptr) {
      observer->stepped();
    } else if (soup_.ports.rated_slots() <= SumTree::kFew) {
      run_reactions(last, until, nullptr);
    }
  } while (steps_ < last);
  return true;
}

End Machine::run(const Bounds& bounds) {
  try {
    while (steps_ < bounds.steps) {
      const std::uint64_t last = std::min(bounds.steps, (steps_ / kTidyEvery + 1) * kTidyEvery);
      while (steps_ < last) {
        if (soup_.ports.instant_steps() > 0) {
          run_instant(last);
        } else if (!run_later(last, bounds.until)) {
          return can_step() ? End::Time : ending();
        }
      }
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
  const NameId port =
      soup_.ports.instant_steps() > 0 ? soup_.ports.pick_instant(random_) : pick_later(until).port;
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
