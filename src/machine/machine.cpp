#include "machine/machine.hpp"

#include "machine/garbage.hpp"
#include "machine/sink.hpp"
#include "program/run_code.hpp"

namespace nupi {
namespace {

constexpr std::uint64_t kTidyEvery = 256;  // Steps.

// Where a process lies below a scope, as the place of each part among its parent's, innermost first.
std::vector<std::size_t> path_below(const Soup& soup, ScopeId top, Frame frame) {
  std::vector<std::size_t> path;
  Part part = Part::process(frame);
  for (ScopeId scope = soup.frames.scope(frame); part != Part::scope(top);
       scope = soup.scopes[scope].parent) {
    const std::vector<Part>& parts = soup.scopes[scope].parts;
    path.push_back(static_cast<std::size_t>(std::ranges::find(parts, part) - parts.begin()));
    part = Part::scope(scope);
  }
  return path;
}

Frame follow_path(const Soup& soup, ScopeId top, std::vector<std::size_t> path) {
  Part part = Part::scope(top);
  for (; !path.empty(); path.pop_back()) {
    if (!part.is_scope || path.back() >= soup.scopes[part.id].parts.size()) return kNoFrame;
    part = soup.scopes[part.id].parts[path.back()];
  }
  return part.is_scope ? kNoFrame : part.id;
}

}  // namespace

std::string_view name_of(End end) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"done", "deadlock", "steps", "time", "interrupted"});
  return kNames[static_cast<std::size_t>(end)];
}

Machine::Machine(std::shared_ptr<const Program> program, std::uint64_t seed, Limits limits)
    : program_(std::move(program)),
      limits_(limits),
      seed_(seed),
      random_(seed),
      evaluator_(*program_),
      soup_(*program_) {
  soup_.ports.cover(heap().name_extent());
  soup_.ports.open(kSilent, 0);
  soup_.ports.observe(kSilent);
}

void Machine::start(DefinitionId definition, std::span<const Value> arguments) {
  std::ranges::copy(arguments, evaluator_.arguments());
  evaluator_.begin_step();
  home_ = kTopScope;
  execute(program_->definitions[definition]);
  soup_.ports.refresh();
  next_rated_.reset();
}

End Machine::run(const Bounds& bounds) {
  try {
    for (;;) {
      if (steps_ >= bounds.steps) return can_step() ? End::Steps : ending();
      if (soup_.ports.instant_steps() > 0) {
        perform(soup_.pick(heap(), soup_.ports.pick_instant(random_), random_));
      } else if (const std::optional<Step> step = pick_later(bounds.until)) {
        perform(*step);
      } else {
        return can_step() ? End::Time : ending();
      }
      if (limits_.interrupted()) [[unlikely]]
        return End::Interrupted;
    }
  } catch (const RunError& error) {
    if (error.fault != Fault::Interrupt) throw;
    return End::Interrupted;
  }
}

std::optional<Step> Machine::pick(Time until) {
  if (soup_.ports.instant_steps() == 0) return pick_later(until);
  return soup_.pick(heap(), soup_.ports.pick_instant(random_), random_);
}

// Gillespie's direct method, with the first timer in the race.
inline std::optional<Step> Machine::pick_later(Time until) {
  const double rate = soup_.ports.total_rate();
  if (rate > 0 && !next_rated_) next_rated_ = time_ + Time::real(random_.exponential() / rate);
  const bool rated = next_rated_ && (soup_.timers.empty() || *next_rated_ < soup_.timers.first().deadline);
  if (!rated && soup_.timers.empty()) return std::nullopt;

  const Time next = rated ? *next_rated_ : soup_.timers.first().deadline;
  if (next == Time::never() && until == Time::never()) [[unlikely]] {
    throw RunError(Fault::Limit,
                   {Severity::Error, "time-limit", "the next step would come after the last time, 4e18"});
  }
  if (rated ? next > until : !next.due_by(until)) return std::nullopt;
  advance(next, rated);
  return soup_.pick(heap(), rated ? soup_.ports.pick_rated(random_) : soup_.ports.pick_instant(random_),
                    random_);
}

void Machine::advance(Time to, bool continuous) {
  time_ = to;
  continuous_ |= continuous;
  next_rated_.reset();
  // A rated step that comes just before a timer still comes first.
  if (continuous) return;
  while (!soup_.timers.empty() && soup_.timers.first().deadline.due_by(to)) {
    const Party party = soup_.timers.first().party;
    soup_.timers.remove(soup_.frames, 0);
    soup_.ports.add(soup_.frames, kSilent, Senders, party);
  }
  soup_.ports.refresh();
}

void Machine::take(const Step& step, std::optional<Value> drawn) {
  drawn_ = drawn;
  next_rated_.reset();
  perform(step);
  drawn_.reset();
}

[[gnu::always_inline]] inline void Machine::load(Frame frame) {
  const std::span<const Value> variables = soup_.frames.variables(frame);
  Value* const registers = evaluator_.arguments();
  for (std::size_t i = 0; i < variables.size(); ++i) registers[i] = variables[i];
}

// Runs the continuation of a party that has withdrawn, unless it is a server, which stays.
[[gnu::always_inline]] inline void Machine::resume(Party party, std::span<const Value> received) {
  const Site& site = soup_.frames.site(party.frame);
  const Address entry = soup_.frames.branch(party).entry;
  const ScopeId home = home_ = soup_.frames.scope(party.frame);
  load(party.frame);
  Value* const registers = evaluator_.arguments() + site.variables.size;
  for (std::size_t i = 0; i < received.size(); ++i) registers[i] = received[i];

  const bool ends = site.kind != SiteKind::Server;
  if (ends && !soup_.in_crowd(party.frame)) soup_.frames.release(party.frame);
  execute(entry);
  if (ends && home != kTopScope) leave(home);
}

void Machine::perform(Step step) {
  if (observer != nullptr) [[unlikely]]
    observer->stepping(step);
  ++steps_;
  evaluator_.begin_step();
  port_ = step.port;
  if (soup_.tentative(step.actor.frame) || (step.has_partner() && soup_.tentative(step.partner.frame)))
    commit(step);
  announcing_ = (observer != nullptr || !step.has_partner()) &&
                soup_.frames.branch(step.actor).kind == BranchKind::Output;

  if (soup_.frames.site(step.actor.frame).kind != SiteKind::Server) soup_.withdraw(step.actor.frame);
  if (step.has_partner() && soup_.frames.site(step.partner.frame).kind != SiteKind::Server)
    soup_.withdraw(step.partner.frame);
  held_ = step.partner.frame;
  resume(step.actor, {});
  held_ = kNoFrame;
  if (step.has_partner()) resume(step.partner, evaluator_.message());

  soup_.ports.refresh();
  if (observer != nullptr) [[unlikely]]
    observer->stepped();
  if (steps_ % kTidyEvery == 0) [[unlikely]]
    tidy();
}

void Machine::execute(Address entry) {
  Sink sink{*this};
  evaluator_.run(sink, entry);
}

void Machine::commit(Step& step) {
  std::vector<std::size_t> path;
  SiteId wanted = kNone;
  if (step.across != kTopScope) {
    path = path_below(soup_, step.across, step.partner.frame);
    wanted = soup_.frames.site_id(step.partner.frame);
  }
  if (soup_.tentative(step.actor.frame)) {
    soup_.commit(heap(), step.actor.frame, spent_);
    refill_spent();
  }
  if (step.across != kTopScope) {
    const Site& site = soup_.frames.site(step.actor.frame);
    step.partner.frame = follow_path(soup_, step.across, std::move(path));
    if (step.partner.frame == kNoFrame || soup_.frames.site_id(step.partner.frame) != wanted ||
        soup_.frames.offer(step.partner).port != step.port) {
      throw RunError(ValueError("copies-differ",
                                "two copies of this replication were to meet, but they differ, "
                                "because they read 'now' at different times"),
                     program_->span_of(site.term), program_->name_of(site.definition));
    }
  }
  if (step.has_partner() && soup_.tentative(step.partner.frame)) {
    soup_.commit(heap(), step.partner.frame, spent_);
    refill_spent();
  }
}

void Machine::refill_spent() {
  refilling_ = true;
  for (const ScopeId replication : spent_) {
    const Frame frame = soup_.scopes[replication].frame;
    const std::uint64_t serial = heap().last_serial();
    home_ = replication;
    load(frame);
    nursery_.open(heap(), ScopeKind::Group);
    execute(soup_.frames.site(frame).entry);
    nursery_.close(soup_, heap(), replication);

    Scope& scope = soup_.scopes[replication];
    scope.shared_serial = serial;
    scope.makes_names = heap().last_serial() > serial;
    if (scope.parts.empty()) {
      // It read the clock and became !0. The copy just made real is still in its sequence, so that goes on
      // waiting.
      --soup_.scopes[scope.parent].running;
      soup_.release_scope(replication);
    } else {
      soup_.seal(heap(), replication);
    }
  }
  spent_.clear();
  refilling_ = false;
}

// One part of a sequence has ended. If it was the last, the right side takes the place of the sequence.
void Machine::leave(ScopeId sequence) {
  while (sequence != kTopScope && --soup_.scopes[sequence].running == 0) {
    const Frame frame = soup_.scopes[sequence].frame;
    const Address entry = soup_.frames.site(frame).entry;
    load(frame);
    home_ = soup_.scopes[sequence].parent;
    soup_.release_scope(std::exchange(sequence, home_));
    execute(entry);
  }
}

std::span<const Value> Machine::preview(Party party) {
  load(party.frame);
  evaluator_.begin_step();
  announcing_ = previewing_ = true;
  try {
    execute(soup_.frames.branch(party).entry);
  } catch (const RunError&) {
    previewing_ = false;  // Nothing has changed, so the machine can go on.
    throw;
  }
  previewing_ = false;
  return evaluator_.message();
}

End Machine::ending() const {
  bool at_rest = true;
  for (ScopeId id = kTopScope + 1; id < soup_.scopes.size(); ++id) {
    const Scope& scope = soup_.scopes[id];
    at_rest &=
        soup_.is_unit(id) ? soup_.unit_at_rest(id) : scope.tentative || scope.kind == ScopeKind::Unused;
  }
  soup_.for_each_process(
      [&](Frame frame) { at_rest &= soup_.tentative(frame) || soup_.frames.site(frame).at_rest; });
  return at_rest ? End::Done : End::Deadlock;
}

std::size_t Machine::bytes_in_use() const {
  return heap().bytes_in_use() + soup_.bytes_in_use(heap().names_in_use());
}

std::size_t Machine::bytes_held() const {
  return evaluator_.bytes_held() + soup_.bytes_held() + nursery_.bytes_held();
}

void Machine::collect_garbage() {
  Collector collector(soup_, heap());
  evaluator_.mark(false, collector.found);
  collector.collect_processes();
  port_ = kSilent;
  kept_bytes_ = bytes_in_use();
}

// A collection costs as much as all that is held, so it waits until a like amount has been made.
void Machine::tidy() {
  constexpr std::size_t kSlack = std::size_t{256} << 10U;
  if (bytes_in_use() > std::max(2 * kept_bytes_, soup_.bytes_held() / 4) + kSlack) collect_garbage();
  if (bytes_held() <= limits_.memory) return;
  try {
    limits_.check(bytes_held());
  } catch (const ValueError& error) {
    throw RunError(error, {}, "");
  }
}

void Machine::poll_within_step() {
  constexpr std::size_t kSlack = std::size_t{32} << 20U;
  if (heap().bytes_in_use() > 2 * kept_bytes_ + kSlack) {
    Collector collector(soup_, heap());
    evaluator_.mark(true, collector.found);
    heap().mark(Value::name(port_), collector.found);
    if (drawn_) heap().mark(*drawn_, collector.found);
    if (held_ != kNoFrame) collector.mark_variables(held_);
    nursery_.for_each_frame([&](Frame frame) { collector.mark_variables(frame); });
    collector.collect_values();
    kept_bytes_ = bytes_in_use();
  }
  limits_.check(bytes_held());
}

}  // namespace nupi
