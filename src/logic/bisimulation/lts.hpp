// The labelled transition system, worked out as far as it is asked for, and the processes in it.
#pragma once

#include "logic/bisimulation/open_states.hpp"
#include "space/search.hpp"

namespace nupi::bisimulation {

// A state, with the caller's numbers for its known names.
struct Agent {
  StateId state = 0;
  Names names;
};

// An action, in the caller's names.
struct Action {
  LabelId label = kSilentLabel;  // As a transition has it.
  LabelId instance = kNone;      // For an input whose values are not all new, the label with those values.
  std::uint32_t first_new = 0;   // The number that the first new name gets.
};

// Thrown when a limit of the search is reached.
struct CutShort {
  Cutoff cutoff;
};

class Lts {
 public:
  Lts(const Subjects& subjects, Limits limits, SearchOptions options)
      : states(subjects, limits, [this] { check_limits(); }), options_(std::move(options)) {}

  OpenStates states;
  std::uint64_t most_effort = UINT64_MAX;  // Passing it counts as Cutoff::States.

  Agent start(DefinitionId root);
  // In order, so the silent ones come first. They are indexes, since expanding a state moves the transitions.
  Slice transitions(StateId state) { return row(state).transitions; }
  Slice transitions(StateId state, LabelId label);
  [[nodiscard]] Transition operator[](std::uint32_t index) const { return transitions_[index]; }
  // Under open bisimilarity, what could give the state more transitions.
  Slice equations(StateId state) { return row(state).equations; }
  [[nodiscard]] Equation equation(const Agent& agent, std::uint32_t index) const;

  // Between the state's names and the caller's. A label that the agent cannot have becomes kNone.
  LabelId label_of(const Agent& agent, Transition transition);
  LabelId own_label(const Agent& agent, LabelId label);

  Agent after(const Agent& agent, Transition transition, const Action& action);
  // `knowledge` is by the caller's names.
  Agent substituted(const Agent& agent, const Equation& equation, std::span<const Knowledge> knowledge);

  // Expands all states, unless they come to more than `most` or have near misses. Returns whether it did.
  bool expand_all(std::uint64_t most);
  // After that: gives each state the transitions of its class under strong or branching bisimilarity, and
  // returns the classes. It returns none, and changes nothing, if that would cost much more than this
  // Game::work.
  std::vector<std::uint32_t> reduce(bool weak, std::uint64_t work);

  // Tells of progress, and throws CutShort at a limit. The caller says what it holds itself.
  void poll(std::uint64_t items, std::size_t bytes);

 private:
  struct Row {
    Slice transitions{kNone, 0};
    Slice equations;
  };

  Row row(StateId state) {
    return state < rows_.size() && rows_[state].transitions.first != kNone ? rows_[state] : expand(state);
  }
  Row expand(StateId state);
  void check_limits();
  [[nodiscard]] Agent follow(const Agent& agent, Transition transition, const Names& new_names) const;

  SearchOptions options_;
  Buffer<Row> rows_;
  Buffer<Transition> transitions_;
  Buffer<std::uint32_t> equations_;
  Table<Word> equation_words_;  // The name, and then the value.
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint32_t>, Transition> received_;
  Table<Word> messages_;

  std::uint64_t expanded_ = 0;
  std::uint64_t callers_items_ = 0;
  std::size_t callers_bytes_ = 0;
  std::uint32_t polls_ = 0;
  std::vector<Transition> found_;
};

// The ways in which an agent can take an action, with silent steps before and after it if that is weak.
class Derivatives {
 public:
  enum class End : std::uint8_t { Complete, Stopped, TooFar };
  // For a late input, the agent is yet to take the transition with this index. Returns whether to go on.
  using Visit = std::function<bool(const Agent& agent, std::uint32_t transition)>;

  Derivatives(Lts& lts, bool weak) : lts_(lts), weak_(weak) {}

  // How many states one call may pass through. Silent steps may go on for ever.
  std::size_t reach = 256;
  std::uint64_t stops_made = 0;  // After silent steps, by all calls.

  // The nearest come first. `visit` must not call these again.
  End for_each(const Agent& from, const Action& action, bool late, const Visit& visit);
  // What a late input comes to with the action's values.
  End for_each_after(const Agent& from, std::uint32_t input, const Action& action, const Visit& visit);

 private:
  struct Stop {
    Agent agent;
    bool acted = false;
    std::uint32_t next_alike = kNone;  // With the same state, and other names.
  };

  bool is_new(const Agent& agent, bool acted);

  Lts& lts_;
  bool weak_;
  std::vector<Stop> stops_;
  Buffer<std::uint32_t>
      latest_;  // By state and `acted`. An entry counts only if the stop that it names agrees.
};

}  // namespace nupi::bisimulation
