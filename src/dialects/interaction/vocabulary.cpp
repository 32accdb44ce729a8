#include "dialects/interaction/vocabulary.hpp"

#include <fmt/core.h>

#include "dialects/interaction/page.hpp"

namespace nupi::uml {
namespace {

// As many whole words as keep a name short.
std::string short_words(std::string_view text, std::string_view otherwise) {
  constexpr std::size_t kLongEnough = 24;
  const std::string words = words_of(text);
  return words.empty() ? std::string(otherwise) : words.substr(0, words.find('_', kLongEnough));
}

std::string_view skip_word(const Statement& fragment) {
  return fragment.kind == Kind::Loop ? "leave" : "skip";
}

}  // namespace

Vocabulary::Vocabulary(const Interaction& interaction) {
  for (const Lifeline& lifeline : interaction.lifelines) {
    names_.reserve(lifeline.name);
    for (const Proposition& proposition : lifeline.propositions) names_.reserve(proposition.name);
  }
  add(interaction, interaction.body);
}

void Vocabulary::add(const Interaction& interaction, const std::vector<Statement>& body) {
  for (const Statement& statement : body) {
    std::string wanted = short_words(statement.text, "message");
    if (statement.is_fragment()) wanted = fmt::format("{}{}", word_of(statement.kind), ++fragments_);
    if (statement.kind == Kind::Destroy) wanted = "destroy_" + interaction.lifelines[statement.from].name;
    const std::string& name = statements_[&statement] = names_.claim(wanted);
    if (statement.is_fragment()) {
      add_choice(statement, nullptr, std::string(skip_word(statement)));
    } else {
      steps_[name] = {statement.travels() ? Step::Role::Receive : Step::Role::Event, &statement};
    }
    for (const Operand& operand : statement.operands) {
      add_choice(statement, &operand,
                 statement.kind == Kind::Loop ? "pass" : short_words(operand.text, "take"));
      add(interaction, operand.body);
    }
  }
}

void Vocabulary::add_choice(const Statement& fragment, const Operand* operand, const std::string& words) {
  const std::string name = names_.claim(name_of(fragment) + (words.starts_with('_') ? "" : "_") + words);
  choices_[{&fragment, operand}] = name;
  steps_[name] = {Step::Role::Choice, &fragment, operand};
}

Step Vocabulary::step_of(std::string_view label) const {
  const std::string_view channel = label.substr(0, label.find('<'));
  const std::string_view values = label.substr(std::min(channel.size() + 1, label.size()));
  const bool names_step = channel == "send" || channel == "does" || label.ends_with(" chooses>");
  const auto found = steps_.find(names_step ? values.substr(0, values.find_first_of(",>")) : channel);
  if (found == steps_.end()) return {};
  return channel == "send" ? Step{Step::Role::Send, found->second.statement} : found->second;
}

std::string choice_text(const Step& choice) {
  const Statement& fragment = *choice.statement;
  const std::string_view word = word_of(fragment.kind);
  const std::string& text = (choice.operand != nullptr ? *choice.operand : fragment.operands[0]).text;
  const std::string guard = text.empty()            ? ""
                            : text.starts_with('[') ? " " + text
                                                    : fmt::format(" [{}]", text);
  if (choice.operand == nullptr) return fmt::format("{} {}{}", skip_word(fragment), word, guard);
  return fmt::format("{}{}", choice.operand == fragment.operands.data() ? word : "else", guard);
}

}  // namespace nupi::uml
