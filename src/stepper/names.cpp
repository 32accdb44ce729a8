#include "stepper/names.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include "program/value_text.hpp"
#include "stepper/record.hpp"

namespace nupi {
namespace {

// `argument(i)` gives the value of an argument, if it is known.
std::string call_with(const Machine& machine, DefinitionId definition, std::size_t arguments,
                      const auto& argument) {
  std::string text(title_of(machine.program(), definition));
  if (arguments == 0 || text.starts_with(kTheTest)) return text;
  for (std::size_t i = 0; i < arguments; ++i) {
    const std::optional<Value> value = argument(i);
    text += i == 0 ? "(" : ", ";
    text += value ? brief_text(machine.heap(), *value) : "_";
  }
  text += ')';
  return text;
}

}  // namespace

std::vector<NameId> private_names_in(const Heap& heap, std::span<const Value> values, std::uint64_t from) {
  std::vector<NameId> names;
  const auto holds_none = [&](Value value) { return heap.serial(value) < from; };
  if (std::ranges::all_of(values, holds_none)) return names;
  // Lists share their parts and nest to any depth.
  boost::unordered_flat_set<std::uint64_t> seen;
  for (std::vector<Value> rest(values.rbegin(), values.rend()); !rest.empty();) {
    const Value part = rest.back();
    rest.pop_back();
    if (holds_none(part) || !seen.insert(part.bits()).second) continue;
    if (part.is_list()) {
      rest.insert(rest.end(), heap.items(part).rbegin(), heap.items(part).rend());
    } else if (heap.kind(part.id()) == Heap::NameKind::Private) {
      names.push_back(part.id());
    } else {
      rest.insert(rest.end(), {heap.index(part.id()), Value::name(heap.base(part.id()))});
    }
  }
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

std::string_view title_of(const Program& program, DefinitionId definition) {
  const Blocks& blocks = program.model->blocks;
  const Symbol name = program.model->definitions[definition].name;
  if (blocks.harnesses.empty()) return program.name_of(definition);
  if (name == blocks.passed) return "the test, which has passed";
  if (name == blocks.failed) return "the test, which has failed";
  if (blocks.is(name, Generated::Kind::Run)) return "the tested process";
  return blocks.is(name, Generated::Kind::Harness) ? kTheTest : program.name_of(definition);
}

std::string call_text(const Machine& machine, DefinitionId definition, std::span<const Value> arguments) {
  return call_with(machine, definition, arguments.size(), [&](std::size_t i) { return arguments[i]; });
}

std::string call_text(const Machine& machine, Frame frame) {
  const Model& model = *machine.program().model;
  const DefinitionId definition = machine.soup().frames.site(frame).definition;
  const auto parameters = model.terms.ids(model.definitions[definition].parameters);
  return call_with(machine, definition, parameters.size(),
                   [&](std::size_t i) { return value_in(machine, frame, parameters[i]); });
}

}  // namespace nupi
