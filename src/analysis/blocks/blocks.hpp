// What a model keeps of its agents, schemes and tests, once they have become definitions.
#pragma once

#include <map>
#include <vector>

#include "syntax/blocks.hpp"

namespace nupi {

// A channel on which a test receives, at one arity.
struct HeardChannel {
  ExprId channel = kNone;
  std::uint32_t arity = 0;
};

// A definition at whose head a test waits for one of its steps to be over. Its arguments are the variables,
// then whether each of the step's messages has passed, and then some for its own use.
struct Station {
  Symbol definition = kNone;
  std::size_t step = 0;
  std::vector<Symbol> variables;
};

// The process that plays a test's side of the scenario.
struct Harness {
  Test test;
  Symbol start = kNone;  // The definition to use as Main.
  std::vector<Station> stations;
  // Those that are known from the start. While the test runs, it receives there in the environment's place.
  std::vector<HeardChannel> heard;
};

// The argument of the definition `Blocks::failed`. A step's index means that this `expect no` was broken.
inline constexpr std::int64_t kUnexpectedMessage = -1;
inline constexpr std::int64_t kMissedDeadline = -2;

// Where a definition that nobody wrote as such comes from.
struct Generated {
  enum class Kind : std::uint8_t {
    State,      // An agent's state or behaviour.
    Lifecycle,  // How an agent answers the loader.
    Scheme,
    Harness,
    Run,  // The process of a `run` step.
  };

  Kind kind = Kind::State;
  // Of a State: its name inside the agent, and the arguments before its own. The first is the instance.
  Symbol short_name = kNone;
  std::uint32_t implicit = 0;
};

struct Blocks {
  std::vector<AgentBlock> agents;
  std::vector<Scheme> schemes;
  std::vector<Harness> harnesses;         // The tests of imported files are left out.
  std::map<Symbol, Generated> generated;  // By the definition's name.
  // Every harness ends at the head of one of these two definitions.
  Symbol passed = kNone;
  Symbol failed = kNone;
  FileId loader_file = kNoFile;  // Where the definition that loads schemes is.

  [[nodiscard]] bool is(Symbol definition, Generated::Kind kind) const {
    const auto found = generated.find(definition);
    return found != generated.end() && found->second.kind == kind;
  }
};

}  // namespace nupi
