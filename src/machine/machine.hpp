// One running system: its processes, its clock and its scheduler.
//
// A machine is a value. A copy goes on exactly as the original would, and shares only the program.
#pragma once

#include <functional>

#include "machine/kinetics.hpp"
#include "machine/lookahead.hpp"
#include "machine/nursery.hpp"
#include "program/evaluator.hpp"

namespace nupi {

enum class End : std::uint8_t { Done, Deadlock, Steps, Time, Interrupted };

std::string_view name_of(End end);

struct Bounds {
  std::uint64_t steps = UINT64_MAX;  // In all, not in this call.
  Time until = Time::never();        // The steps at this time are included.
};

// Reactions that were taken in a row: when, and on which slots of the Kinetics.
struct Burst {
  static constexpr std::size_t kLongest = 512;

  std::size_t size = 0;
  std::array<Time, kLongest> times;
  std::array<SumTree::Slot, kLongest> slots{};
};

// Hears what a machine does. Values and frames that it is shown may be gone after the call.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  // Set by one that needs only `stepped`. It may then hear nothing else of a step.
  bool hears_only_ends = false;

  // The step is about to be taken, at the machine's present time. Nothing has changed yet.
  virtual void stepping(const Step& /*step*/) {}
  // The step is an output, to a partner or to the environment.
  virtual void sent(NameId /*channel*/, std::span<const Value> /*message*/) {}
  virtual void drew(Value /*value*/) {}
  // A call of a definition in CompileOptions::entered. A replicated call is made when its copy is used.
  virtual void entered(DefinitionId /*definition*/, std::span<const Value> /*arguments*/) {}
  // The code of a party, of the right side of a `;` or of a replication's next copy is about to run.
  virtual void resuming(Frame /*frame*/) {}
  // That code made a frame, whose scope may be still to come, or added a member to the crowd of this one.
  virtual void made(Frame /*frame*/) {}
  // An Op::Compare, of a program that has an environment.
  virtual void compared(const Instruction& /*comparison*/, Value /*left*/, Value /*right*/) {}
  // The step is over.
  virtual void stepped() {}
};

// All functions that run code throw RunError, after which the machine is good only for steps() and now().
class Machine {
 public:
  Machine(std::shared_ptr<const Program> program, std::uint64_t seed, Limits limits = {});

  // Receives each logged line, without its end. With no log, no line is built.
  std::function<void(std::string_view)> log;
  Observer* observer = nullptr;
  void watch_heads(HeadWatcher* head_watcher) { soup_.head_watcher = head_watcher; }
  // Set before the start: every timer and rated step is instant, and the clock stays at 0. A rate of 0 still
  // stops a step.
  bool untimed = false;

  // Calls a definition beside all that is running. A run starts with the model's `main`.
  void start(DefinitionId definition, std::span<const Value> arguments = {});
  // Before the first step. Starting draws no random number, so one start can serve many runs.
  void reseed(std::uint64_t seed, Limits limits);

  // Takes steps until a bound or the end. Stopping at a bound and going on does not change the run.
  End run(const Bounds& bounds = {});
  // Takes the next few steps of that run, or none, and lists them. They are reactions before `until`.
  void run_burst(const Bounds& bounds, Burst& burst);

  // Step by step: `pick` lets time pass and chooses as `run` would, or gives nothing if no step comes by
  // `until`.
  std::optional<Step> pick(Time until = Time::never());
  // `drawn` is the value of a draw, in place of a random one.
  void take(const Step& step, std::optional<Value> drawn = std::nullopt);
  // An input takes a message from the environment. For an output to it, `take` a step with no partner.
  void receive(Party input, std::span<const Value> message);
  // Moves the clock, which must not pass the first timer. A `continuous` time is one that a rate led to.
  void advance(Time to, bool continuous = false);
  // The values that an output would send, or the arguments of a draw. They last until the next call.
  std::span<const Value> preview(Party party);

  [[nodiscard]] bool can_step() const {
    return soup_.ports.instant_steps() > 0 || soup_.ports.total_rate() > 0 || !soup_.timers.empty();
  }
  // Done or Deadlock, for a machine that cannot step.
  [[nodiscard]] End ending() const;
  void collect_garbage();

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  [[nodiscard]] Time time() const { return time_; }
  // The time as the model reads it: to nine places, until a rate has had its say.
  [[nodiscard]] double now() const { return (continuous_ ? time_ : time_.to_nine_places()).value(); }
  [[nodiscard]] std::size_t bytes_held() const;
  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] const Soup& soup() const { return soup_; }
  [[nodiscard]] const Kinetics& kinetics() const { return kinetics_; }
  [[nodiscard]] const Heap& heap() const { return evaluator_.heap; }
  // Values made here last until the next step or collection, unless a process holds them.
  Heap& heap() { return evaluator_.heap; }
  // The channel of a port, which is the port itself unless the channel is used at several arities.
  [[nodiscard]] NameId channel_of(NameId port) const;
  // Whether properties and measures see a channel: it is public or observed.
  [[nodiscard]] bool is_visible(NameId channel) const;

 private:
  friend class Restorer;
  struct Sink;

  void call(Address entry, std::span<const Value> arguments);
  void execute(Address entry);
  Value* load(const Frames::View& frame);
  Address load_scope(Frame frame);
  void run_instant(std::uint64_t last);
  bool run_later(std::uint64_t last, Time until);
  void run_reactions(std::uint64_t last, Time until, Burst* burst);
  template <std::size_t kSlots>
  void run_small_network(std::uint64_t last, Time horizon, Burst* burst);
  Ports::Pick pick_later(Time until);
  Ports::Pick pick_rated(Time at);
  bool meet_alone(NameId port);
  void take_on(NameId port);
  void perform(NameId port, Party actor_party, Party partner_party, ScopeId across);
  template <bool kFleeting>
  void meet(const Frames::View& sender, const Frames::View& receiver);
  void resume(const Frames::View& process, Address entry, bool stays, bool shared,
              std::span<const Value> received);
  void resume_party(Party party, const Branch& branch, bool shared, std::span<const Value> received);
  void leave(ScopeId sequence);
  void finish_step();
  Party commit(Step step);
  void refill_spent();
  void tidy();
  [[nodiscard]] std::size_t bytes_in_use() const;

  // What the evaluator asks for, where it is not simple.
  void set_rate(NameId port, double rate);
  NameId open_port(Value channel, Party party);
  // A plain private name has nothing to inherit. Returns false for any other.
  bool open_fresh_port(NameId port, std::uint32_t arity) {
    const bool fresh = port < soup_.ports.extent() && !soup_.ports.is_open(port) &&
                       heap().kind(port) == Heap::NameKind::Private;
    if (fresh) soup_.ports.open(port, arity);
    return fresh;
  }
  void offer_silently(Party party, BranchKind kind, Value subject);
  [[noreturn]] void fail_for_time() const;
  void announce_message();
  void poll_within_step();

  std::shared_ptr<const Program> program_;
  Limits limits_;
  std::uint64_t seed_;
  Random random_;
  Evaluator evaluator_;
  Soup soup_;
  Nursery nursery_;
  Kinetics kinetics_;
  Lookahead lookahead_;

  std::uint64_t steps_ = 0;
  Time time_;
  bool continuous_ = false;
  std::optional<Time> next_rated_;  // Drawn once for each state, so that a pause does not change the run.
  std::size_t kept_bytes_ = 0;      // After the latest collection.

  // The step under way.
  ScopeId home_ = kTopScope;  // Where what is made goes.
  NameId port_ = kSilent;
  Frame held_ = kNoFrame;  // The receiver, between leaving its queues and going on.
  std::optional<Value> drawn_;
  std::uint32_t copy_depth_ = 0;  // Of replications that are unfolding their first copy.
  bool refilling_ = false;
  std::optional<double> copy_clock_;  // Every copy of a replication is like its first.
  bool previewing_ = false;
  bool announcing_ = false;
  std::vector<ScopeId> spent_;
  std::string line_;
};

}  // namespace nupi
