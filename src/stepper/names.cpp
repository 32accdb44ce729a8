#include "stepper/names.hpp"

#include <unordered_set>

#include "program/value_text.hpp"

namespace nupi {

void add_private_names(const Heap& heap, Value value, std::vector<NameId>& names) {
  if (heap.serial(value) == 0) return;
  if (value.is_name() && heap.kind(value.id()) == Heap::NameKind::Private) {
    if (std::ranges::find(names, value.id()) == names.end()) names.push_back(value.id());
    return;
  }
  // Lists share their parts and nest to any depth.
  std::unordered_set<std::uint64_t> seen;
  for (const NameId name : names) seen.insert(Value::name(name).bits());
  for (std::vector<Value> rest{value}; !rest.empty();) {
    const Value part = rest.back();
    rest.pop_back();
    if (heap.serial(part) == 0 || !seen.insert(part.bits()).second) continue;
    if (part.is_list()) {
      rest.insert(rest.end(), heap.items(part).rbegin(), heap.items(part).rend());
    } else if (heap.kind(part.id()) == Heap::NameKind::Indexed) {
      rest.insert(rest.end(), {heap.index(part.id()), Value::name(heap.base(part.id()))});
    } else {
      names.push_back(part.id());
    }
  }
}

std::vector<NameId> private_names_of(const Machine& machine, Frame frame) {
  std::vector<NameId> names;
  for (const Value value : machine.soup().frames.variables(frame))
    add_private_names(machine.heap(), value, names);
  return names;
}

std::optional<NameId> channel_of(const Machine& machine, Party party) {
  const Frames& frames = machine.soup().frames;
  if (frames.branch(party).kind > BranchKind::Input) return std::nullopt;
  return machine.channel_of(frames.offer(party).port);
}

std::optional<Value> value_in(const Machine& machine, Frame frame, BinderId variable) {
  const Frames& frames = machine.soup().frames;
  const auto binders = machine.program().variables_of(frames.site(frame));
  const auto found = std::ranges::find(binders, variable);
  if (found == binders.end()) return std::nullopt;
  return frames.variables(frame)[static_cast<std::size_t>(found - binders.begin())];
}

std::string call_text(const Machine& machine, DefinitionId definition, std::span<const Value> arguments) {
  std::string text = machine.program().name_of(definition);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    text += i == 0 ? "(" : ", ";
    text += brief_text(machine.heap(), arguments[i]);
  }
  return arguments.empty() ? text : text + ")";
}

std::string call_text(const Machine& machine, Frame frame) {
  const Model& model = *machine.program().model;
  const DefinitionId definition = machine.soup().frames.site(frame).definition;
  const auto parameters = model.terms.ids(model.definitions[definition].parameters);
  std::string text = machine.program().name_of(definition);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::optional<Value> value = value_in(machine, frame, parameters[i]);
    text += i == 0 ? "(" : ", ";
    text += value ? brief_text(machine.heap(), *value) : "_";
  }
  return parameters.empty() ? text : text + ")";
}

}  // namespace nupi
