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
  home_ = kTopScope;
  call(program_->definitions[definition], arguments);
}

void Machine::call(Address entry, std::span<const Value> arguments) {
  std::ranges::copy(arguments, evaluator_.arguments());
  evaluator_.begin_step();
  execute(entry);
  soup_.ports.refresh();
  next_rated_.reset();
}

inline void Machine::execute(Address entry) { evaluator_.run(Sink{*this}, entry); }

// Returns the first register after the variables.
[[gnu::always_inline]] inline Value* Machine::load(const Frames::View& frame) {
  const Value* const variables = frame.variables();
  const std::size_t count = frame.site->variables.size;
  Value* const registers = evaluator_.arguments();
  for (std::size_t i = 0; i < count; ++i) registers[i] = variables[i];
  return registers + count;
}

// Returns whether the frame stays, as a server's and a crowd's do.
[[gnu::always_inline]] inline bool Machine::withdraw(const Frames::View& process, Side side) {
  if (!process.site->simple) return process.site->kind == SiteKind::Server || soup_.withdraw(process);
  soup_.ports.remove(soup_.frames, process.offers()[0], side);
  return false;
}

[[gnu::always_inline]] inline void Machine::resume(const Frames::View& process, std::uint32_t branch,
                                                   bool frame_stays, std::span<const Value> received) {
  const Site& site = *process.site;
  const Address entry = soup_.frames.branches(process)[branch].entry;
  const ScopeId home = home_ = process.header->scope;
  Value* const registers = load(process);
  for (std::size_t i = 0; i < received.size(); ++i) registers[i] = received[i];
  if (!frame_stays) soup_.frames.release(process);
  execute(entry);
  if (home != kTopScope && site.kind != SiteKind::Server) leave(home);
}

[[gnu::always_inline]] inline void Machine::perform(Step step) {
  evaluator_.begin_step();
  const bool paired = step.has_partner();
  if (observer != nullptr || soup_.tentative(step.actor.frame) ||
      (paired && soup_.tentative(step.partner.frame))) [[unlikely]] {
    step = prepare(step);
  } else {
    ++steps_;
  }
  port_ = step.port;
  announcing_ =
      (!paired || observer != nullptr) && soup_.frames.branch(step.actor).kind == BranchKind::Output;

  const Frames::View actor = soup_.frames.view(step.actor.frame);
  const bool actor_stays = withdraw(actor, Senders);
  const bool partner_stays = paired && withdraw(soup_.frames.view(step.partner.frame), Receivers);
  held_ = step.partner.frame;
  resume(actor, step.actor.branch, actor_stays, {});
  held_ = kNoFrame;
  if (paired)
    resume(soup_.frames.view(step.partner.frame), step.partner.branch, partner_stays, evaluator_.message());

  soup_.ports.refresh();
  if (observer != nullptr) [[unlikely]]
    observer->stepped();
  if (steps_ % kTidyEvery == 0) [[unlikely]]
    tidy();
}

// Returns the step with its partner in the copy that it really comes from.
Step Machine::prepare(Step step) {
  if (observer != nullptr) observer->stepping(step);
  ++steps_;
  commit(step);
  return step;
}

// Gillespie's direct method, with the first timer in the race.
[[gnu::always_inline]] inline std::optional<NameId> Machine::next_port(Time until) {
  if (soup_.ports.instant_steps() > 0) return soup_.ports.pick_instant(random_);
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
  return rated ? soup_.ports.pick_rated(random_) : soup_.ports.pick_instant(random_);
}

End Machine::run(const Bounds& bounds) {
  try {
    for (;;) {
      if (steps_ >= bounds.steps) return can_step() ? End::Steps : ending();
      const std::optional<NameId> port = next_port(bounds.until);
      if (!port) return can_step() ? End::Time : ending();
      perform(soup_.pick(heap(), *port, random_));
      if (limits_.interrupted()) [[unlikely]]
        return End::Interrupted;
    }
  } catch (const RunError& error) {
    if (error.fault != Fault::Interrupt) throw;
    return End::Interrupted;
  }
}

std::optional<Step> Machine::pick(Time until) {
  const std::optional<NameId> port = next_port(until);
  return port ? std::optional(soup_.pick(heap(), *port, random_)) : std::nullopt;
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
    soup_.frames.offer(party) = soup_.ports.add(kSilent, Senders, party);
  }
  soup_.ports.refresh();
}

void Machine::take(const Step& step, std::optional<Value> drawn) {
  drawn_ = drawn;
  next_rated_.reset();
  perform(step);
  drawn_.reset();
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
    load(soup_.frames.view(frame));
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
    load(soup_.frames.view(frame));
    home_ = soup_.scopes[sequence].parent;
    soup_.release_scope(std::exchange(sequence, home_));
    execute(entry);
  }
}

std::span<const Value> Machine::preview(Party party) {
  load(soup_.frames.view(party.frame));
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
  soup_.for_each_settled([&](Part part) { at_rest &= soup_.at_rest(part); });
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
