// One run, taken by hand. The terminal and the page both show this.
#pragma once

#include "stepper/breakpoint.hpp"
#include "stepper/environment.hpp"
#include "stepper/trace.hpp"

namespace nupi {

// The model did not load, or its code failed. The stepper stays where it was before the step at fault.
class ModelError : public std::runtime_error {
 public:
  ModelError(Diagnostics found, std::shared_ptr<const Model> in, Fault kind = Fault::Error)
      : std::runtime_error("the model has an error"),
        diagnostics(std::move(found)),
        model(std::move(in)),
        fault(kind) {}

  Diagnostics diagnostics;
  std::shared_ptr<const Model> model;
  Fault fault;
};

// A record, with who took part.
struct Event {
  Record record;
  std::uint64_t position = 0;  // After it.
  Tag actor;
  Tag partner;
  std::optional<std::string> logged;
};

// Any member that changes the run may throw Refusal or ModelError.
class Stepper {
 public:
  struct Setup {
    Input input;
    LoadOptions options;
    std::uint64_t seed = 1;
    bool untimed = false;
    bool open = false;  // The user plays the environment too.
    std::size_t memory = default_memory_limit();
    std::atomic<bool>* interrupt = nullptr;
  };
  struct RunLimits {
    std::uint64_t steps = UINT64_MAX;  // In this call.
    Time until = Time::never();
    std::span<const Breakpoint> breakpoints;
    std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  };
  struct Stop {
    enum class Reason : std::uint8_t { Steps, Time, Ended, Breakpoint, Interrupt, Deadline };

    Reason reason;
    const Breakpoint* breakpoint = nullptr;
  };
  // Where a trace, or the run on a model that has been edited, stops fitting.
  struct Parting {
    Record record;
    std::string reason;
    std::optional<ModelError> error;
  };
  // A run that ends where it was once before, by positions.
  struct Loop {
    std::uint64_t start;
    std::uint64_t end;
  };

  // `model` is what the setup loads.
  Stepper(Setup setup, const std::shared_ptr<const Model>& model);

  // Receives each line that a new step logs.
  std::function<void(std::string_view)> log;

  [[nodiscard]] const World& world() const { return history_.world(); }
  [[nodiscard]] const Machine& machine() const { return world().machine; }
  [[nodiscard]] const Model& model() const { return *machine().program().model; }
  [[nodiscard]] std::shared_ptr<const Scene> scene() const;
  // Positions count the steps, the waits and the additions.
  [[nodiscard]] std::uint64_t position() const { return history_.position(); }
  [[nodiscard]] std::uint64_t length() const { return history_.length(); }
  [[nodiscard]] const std::optional<Loop>& loop() const { return loop_; }
  // What the environment can do, if the user plays it.
  [[nodiscard]] std::vector<Opportunity> opportunities() const;
  // The position after so many moves back or forward, of which the environment's count as one each.
  [[nodiscard]] std::uint64_t position_after(std::uint64_t moves, bool back) const;
  // Changes whenever the state may have.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // Each of these takes the place of what was undone. `drawn` is the text of a draw's value.
  void take(const Move& move, const std::string& drawn = "");
  // The steps that `nupi run` would take with this seed.
  Stop run(const RunLimits& limits);
  // Lets time pass with no step, but not beyond the first timer.
  void wait(Time until);
  void add(std::string_view process, bool by_environment = false);
  // A move of the environment, which takes two positions. `values` are for an input.
  void meet(const Opportunity& opportunity, std::string_view values);

  void seek(std::uint64_t position);
  void seek_step(std::uint64_t step);

  // Follows a trace for as long as it fits. Throws TraceError.
  std::optional<Parting> replay(TraceReader& trace);
  // Loads the model again, and repeats the run on it for as long as that fits.
  std::optional<Parting> reload();

  // Visits what happened between two positions.
  void walk(std::uint64_t from, std::uint64_t to, const std::function<void(const Event&)>& visit) const;
  [[nodiscard]] TraceHeader header() const;
  // The trace up to the present.
  void save(const std::function<void(const Record&)>& write) const;

 private:
  [[nodiscard]] History start(const std::shared_ptr<const Model>& model) const;
  [[nodiscard]] std::shared_ptr<const Model> load_with(
      std::span<const std::shared_ptr<const Addition>> additions) const;
  bool extend(const Action& action, Time until = Time::never());
  template <class Change>
  auto guarded(const Change& change);
  void follow_step(const Record& record);
  std::optional<Parting> follow(const Record& record);
  void changed();

  Setup setup_;
  History history_;
  Finder finder_;
  std::map<std::uint64_t, std::vector<std::string>> notes_;  // By the position before.
  std::vector<std::uint64_t> midway_;  // The positions within the environment's moves, in order.
  std::optional<Loop> loop_;
  std::uint64_t revision_ = 0;
  mutable std::shared_ptr<const Scene> scene_;
};

}  // namespace nupi
