#include "stepper/filter.hpp"

#include <fmt/core.h>

#include "analysis/spelling.hpp"
#include "program/value_text.hpp"
#include "stepper/names.hpp"
#include "syntax/unicode.hpp"

namespace nupi {
namespace {

bool any_part_matches(const TextShape& wanted, std::string_view text) {
  return std::ranges::any_of(TextShape(text).parts(),
                             [&](const std::string& part) { return wanted.matches(part); });
}

}  // namespace

void check_name(const Model& model, const TextShape& shape) {
  const std::string name = shape.name().substr(0, shape.name().find('#'));
  const Symbols& symbols = model.terms.symbols;
  if (name.empty() || name == "true" || name == "false" || symbols.find(name) != kNone) return;
  if (std::string_view("\"-0123456789").find(name[0]) != std::string_view::npos) return;
  Speller speller;
  for (Symbol symbol = 0; symbol < symbols.size(); ++symbol) speller.add(symbols[symbol]);
  throw Refusal(fmt::format("the model has no definition or name '{}'{}", name, speller.hint(name)));
}

Filter::Filter(const Model& model, std::string_view text) : text_(composed(text)) {
  for (const std::string& word : split_words(text_)) {
    const bool definition = word.starts_with("def=");
    const bool channel = word.starts_with("chan=");
    const bool argument = word.starts_with("arg=");
    if (definition || channel || argument) {
      words_.push_back({TextShape(word.substr(word.find('=') + 1)), definition, channel, argument});
    } else {
      words_.push_back({TextShape(word)});
    }
    check_name(model, words_.back().shape);
  }
}

bool Filter::passes(const Scene& scene, Frame frame, std::optional<NameId> channel) const {
  const std::string who = scene.who(frame);
  const Agent& agent = *scene.tag(frame).agent;
  const std::string_view agent_name = agent.loose ? std::string_view() : agent.name;
  const std::string channel_text = channel ? brief_text(scene.heap(), Value::name(*channel)) : "";
  return std::ranges::all_of(words_, [&](const Word& word) {
    const TextShape& shape = word.shape;
    if (word.definition && (shape.matches(who) || shape.matches(agent_name))) return true;
    if (word.channel && shape.matches(channel_text)) return true;
    if (!word.argument) return false;
    return any_part_matches(shape, who) || any_part_matches(shape, channel_text) ||
           std::ranges::any_of(scene.soup().frames.variables(frame),
                               [&](Value value) { return shape.matches(brief_text(scene.heap(), value)); });
  });
}

bool Filter::passes(const Scene& scene, Party party) const {
  return empty() || passes(scene, party.frame, channel_of(scene.machine(), party));
}

bool Filter::passes(const Scene& scene, const Scene::Process& process) const {
  if (empty()) return true;
  const std::vector<Party> offers = scene.offers(process);
  if (offers.empty()) return passes(scene, process.frame, std::nullopt);
  return std::ranges::any_of(offers, [&](Party party) { return passes(scene, party); });
}

MoveOptions Filter::for_moves(const Scene& scene) const {
  if (empty()) return {};
  return {.filter = [this, &scene](Party party) { return passes(scene, party); }};
}

}  // namespace nupi
