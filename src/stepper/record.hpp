// One entry of a trace, in the model's own words. It refers to no machine, so it can be stored.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "machine/time.hpp"

namespace nupi {

// What the processes are called by which the user plays the environment.
inline constexpr std::string_view kTheEnvironment = "the environment";
// And those that play a scenario test's side.
inline constexpr std::string_view kTheTest = "the test";

// One party of a step.
struct Role {
  std::string who;  // "Fork(2)", with `_` for an argument that the process no longer holds.
  std::string definition;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string prefix;     // "up[i]<>"
  std::uint32_t nth = 1;  // Among the prefixes with that text in the definition.
  std::vector<std::pair<std::string, std::string>> variables;
  // Its place in the queue of its channel, which tells apart processes that look the same.
  std::uint32_t queued = 0;
};

struct Record {
  // The last two are no steps: the user lets time pass, or adds a process.
  enum class Kind : std::uint8_t { Communication, Output, Tau, Timer, Draw, Wait, Add };

  Kind kind = Kind::Tau;
  std::uint64_t step = 0;  // The steps so far, with this one.
  double time = 0;
  Time clock;                  // The same, exactly.
  std::optional<double> rate;  // Of a rated step.
  Role actor;                  // The sender, or the process that takes a silent step.
  Role partner;                // The receiver of a communication.
  // If the two lie in different copies of a replication, which one: 1 is the innermost that holds both.
  std::uint32_t across = 0;
  std::string channel;
  std::vector<std::string> values;    // Sent or drawn, as .pi text.
  std::vector<std::string> extruded;  // The private names that are new to the receiver.
  std::string process;                // What was added.
  bool by_environment = false;        // It was added only to take the next step for the environment.

  bool fails = false;        // It ended the run with an error, so its values may be missing.
  bool starts_loop = false;  // The trace ends in the state that it had before this step.
  std::vector<std::string> notes;

  [[nodiscard]] bool is_step() const { return kind < Kind::Wait; }
  [[nodiscard]] bool sends() const { return kind <= Kind::Output; }
};

std::string_view name_of(Record::Kind kind);

// "c<1, r#2>", "tau", "draw 3".
std::string label_of(const Record& record);
// "Client(1) sends r#2 to Server on request, extruding r#2".
std::string sentence_of(const Record& record);
// "model.pi:3 -> 7": the lines of the parties.
std::string places_of(const Record& record);
// The sentence, with the places in brackets.
std::string text_of(const Record& record);

}  // namespace nupi
