// The .pi names of an interaction's events and choices, and the way back from a step to the diagram.
#pragma once

#include "dialects/interaction/interaction.hpp"
#include "dialects/interaction/names.hpp"

namespace nupi::uml {

// What a step of the processes is in the diagram.
struct Step {
  enum class Role : std::uint8_t {
    Event,  // A synchronous message, or all of something on one lifeline.
    Send,
    Receive,
    Choice,
    Plumbing,  // A lifeline hears of a choice, or a guard is read.
  };

  Role role = Role::Plumbing;
  const Statement* statement = nullptr;
  const Operand* operand = nullptr;  // Of a choice; null if the fragment is skipped.
};

// It points into the interaction.
class Vocabulary {
 public:
  explicit Vocabulary(const Interaction& interaction);

  // A message's channel, another event's name, or a fragment's, such as `alt1`.
  [[nodiscard]] const std::string& name_of(const Statement& statement) const {
    return statements_.at(&statement);
  }
  [[nodiscard]] const std::string& name_of(const Statement& fragment, const Operand* operand) const {
    return choices_.at({&fragment, operand});
  }
  // Knows every name given so far.
  [[nodiscard]] const Names& names() const { return names_; }

  // From a label such as `get<>` or `send<object>`.
  [[nodiscard]] Step step_of(std::string_view label) const;

 private:
  void add(const Interaction& interaction, const std::vector<Statement>& body);
  void add_choice(const Statement& fragment, const Operand* operand, const std::string& words);

  Names names_;
  std::size_t fragments_ = 0;
  std::map<const Statement*, std::string> statements_;
  std::map<std::pair<const Statement*, const Operand*>, std::string> choices_;
  std::map<std::string, Step, std::less<>> steps_;
};

// "alt: hit", "loop: leave".
std::string choice_text(const Step& choice);

}  // namespace nupi::uml
