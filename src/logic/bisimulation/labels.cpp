#include "logic/bisimulation/labels.hpp"

#include <fmt/core.h>

#include <map>

#include "program/value_text.hpp"

namespace nupi::bisimulation {

LabelId Labels::intern(FlatValue words) {
  const LabelId label = table_.intern(words);
  if (label < facts_.size()) return label;
  Facts& facts = facts_.emplace_back(Facts{words[0] == Receivers});
  for_each_word(words, [&](Word word) {
    if (!has_mark(word, Mark::Hole)) return;
    const auto name = static_cast<std::uint32_t>(word);
    facts.has_known_names |= name < kNewName;
    if (name >= kNewName) facts.new_names = std::max(facts.new_names, name - kNewName + 1);
  });
  return label;
}

FlatValue Labels::message(LabelId label) const {
  const FlatValue rest = FlatValue(table_[label]).subspan(1);
  return rest.subspan(first_value(rest).size());
}

LabelId Labels::with_message(LabelId label, FlatValue message) {
  scratch_ = table_[label];
  scratch_.resize(scratch_.size() - this->message(label).size());
  scratch_.insert(scratch_.end(), message.begin(), message.end());
  return intern(scratch_);
}

std::string LabelWriter::name(std::uint32_t number) const {
  return number < free_names_.size() ? heap_.symbols()[free_names_[number]]
                                     : fmt::format("#{}", number - free_names_.size() + 1);
}

std::string LabelWriter::list(FlatValue words, std::uint32_t first_new) {
  std::map<NameId, std::uint32_t> holes;
  const auto stand_in = [&](std::uint32_t hole) {
    return holes.emplace(heap_.fresh(kNone), hole).first->first;
  };
  const PrivateNamer namer = [&](NameId id) {
    const std::uint32_t hole = holes.at(id);
    if (hole < kNewName) return name(hole);
    const bool first = hole - kNewName == introduced_;
    introduced_ += first ? 1 : 0;
    return (first ? "new " : "") + name(first_new + hole - kNewName);
  };
  std::string text;
  for (const Word* next = words.data(); next != std::to_address(words.end());) {
    if (next != words.data()) text += ", ";
    append_value(text, heap_, unflatten(heap_, next, stand_in), namer);
  }
  return text;
}

std::string LabelWriter::values(FlatValue words, std::uint32_t first_new) {
  introduced_ = 0;
  return list(words, first_new);
}

LabelWriter::Parts LabelWriter::parts(FlatValue label, std::uint32_t first_new) {
  const FlatValue channel = first_value(label.subspan(1));
  return {values(channel, first_new), list(label.subspan(1 + channel.size()), first_new)};
}

std::string LabelWriter::action(FlatValue label, std::uint32_t first_new) {
  if (label.empty()) return "tau";
  const auto [channel, sent] = parts(label, first_new);
  return label[0] == Receivers ? fmt::format("{}({})", channel, sent) : fmt::format("{}<{}>", channel, sent);
}

}  // namespace nupi::bisimulation
