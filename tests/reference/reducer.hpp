// A slow, literal reading of the language, against which the engine is tested. It shares only the loaded
// terms with the engine. Its functions throw Fault and Unsupported.
#pragma once

#include <optional>

#include "reference/unfold.hpp"

namespace nupi::reference {

// One way in which one prefix or pair can act. Equal processes give equal steps, each listed.
struct Step {
  // In proportion to its chance among the state's steps: 1 or its rate, shared among the values of a draw.
  // It is 0 for a further way to take a pair that is counted already; the language leaves that split open.
  double weight = 1;
  std::optional<Value> channel;  // None if the step is silent.
  Values values;                 // What was sent or drawn.
  std::optional<std::string> logged;
  std::string label = "tau";  // The message, if its channel is visible.
  std::vector<Call> calls;
  State target;  // Without garbage.
};

class Reducer {
 public:
  explicit Reducer(const Model& model, Options options = {}) : source_(model, std::move(options)) {}

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] State initial() const;
  // The instant steps; or if there are none, those that come once time has passed.
  [[nodiscard]] std::vector<Step> steps(State state) const;
  // All that are on offer, in choices and replications too.
  [[nodiscard]] std::vector<Part> prefixes(const State& state) const;
  // A state with no steps is done if this holds, and a deadlock otherwise.
  [[nodiscard]] bool is_at_rest(const State& state) const;
  // The clock, if it is part of the state.
  [[nodiscard]] Ticks visible_time(const State& state) const { return source_.reads_clock() ? state.now : 0; }

 private:
  Source source_;
};

}  // namespace nupi::reference
