#include "stepper/environment.hpp"

#include <fmt/format.h>

#include "analysis/report.hpp"
#include "program/value_text.hpp"
#include "stepper/addition.hpp"
#include "stepper/names.hpp"

namespace nupi {
namespace {

constexpr std::string_view kMemory = "known'";

std::vector<Party> inputs_and_outputs(const Scene& scene) {
  std::vector<Party> parties;
  for (const Scene::Process& process : scene.processes()) {
    for (const Party party : scene.offers(process)) {
      if (channel_of(scene.machine(), party)) parties.push_back(party);
    }
  }
  return parties;
}

std::string channel_text(const Scene& scene, Party party) {
  return value_text(scene.heap(), Value::name(*channel_of(scene.machine(), party)));
}

// An indexed channel is known as a whole, and gives away none of its parts.
std::vector<NameId> known_names(const Scene& scene) {
  std::vector<Value> rest;
  for (const Party party : inputs_and_outputs(scene)) {
    if (channel_text(scene, party) == kMemory)
      std::ranges::copy(scene.soup().frames.variables(party.frame), std::back_inserter(rest));
  }
  std::vector<NameId> known;
  while (!rest.empty()) {
    const Value value = rest.back();
    rest.pop_back();
    if (scene.heap().serial(value) == 0) continue;
    if (value.is_name()) known.push_back(value.id());
    if (value.is_list()) std::ranges::copy(scene.heap().items(value), std::back_inserter(rest));
  }
  return known;
}

// Whether the environment can make these values from what it knows.
bool are_known(const Heap& heap, std::span<const Value> values, const std::vector<NameId>& known) {
  for (std::vector<Value> rest(values.begin(), values.end()); !rest.empty();) {
    const Value value = rest.back();
    rest.pop_back();
    if (heap.serial(value) == 0 || (value.is_name() && std::ranges::count(known, value.id()) > 0)) continue;
    if (value.is_list()) {
      std::ranges::copy(heap.items(value), std::back_inserter(rest));
    } else if (heap.kind(value.id()) == Heap::NameKind::Indexed) {
      rest.insert(rest.end(), {Value::name(heap.base(value.id())), heap.index(value.id())});
    } else {
      return false;
    }
  }
  return true;
}

// Handles differ between machines, and processes that agree in all this are alike.
bool is_same(const Role& a, const Role& b) {
  return std::tie(a.file, a.line, a.column, a.variables) == std::tie(b.file, b.line, b.column, b.variables);
}

}  // namespace

std::vector<Opportunity> opportunities_in(const Scene& scene) {
  const std::vector<NameId> known = known_names(scene);
  Machine machine = scene.machine();  // Previews use its heap.
  Narrator narrator;
  narrator.who = [&](Frame frame) { return scene.who(frame); };
  std::vector<Opportunity> found;
  for (const Party party : inputs_and_outputs(scene)) {
    const Value channel = Value::name(*channel_of(machine, party));
    // An observed output is a step already.
    if (channel_text(scene, party) == kMemory || !are_known(scene.heap(), {&channel, 1}, known) ||
        scene.soup().ports.observed(scene.soup().frames.offer(party).port)) {
      continue;
    }
    const Branch& branch = scene.soup().frames.branch(party);
    Opportunity opportunity{narrator.role_of(machine, party), branch.kind == BranchKind::Output,
                            channel_text(scene, party), std::vector<std::string>(branch.arity, "_")};
    try {
      const auto message = opportunity.is_output ? machine.preview(party) : std::span<const Value>();
      for (std::size_t i = 0; i < message.size(); ++i)
        opportunity.values[i] = brief_text(machine.heap(), message[i]);
      opportunity.extrudes = !are_known(machine.heap(), message, known);
    } catch (const RunError&) {
      std::ranges::fill(opportunity.values, "?");  // Taking it reports the error.
    }
    found.push_back(std::move(opportunity));
  }
  return found;
}

std::string text_of(const Opportunity& opportunity) {
  const Role& role = opportunity.role;
  return fmt::format("the environment {} {}<{}> {} {}  ({}:{})", opportunity.is_output ? "takes" : "sends",
                     opportunity.channel, fmt::join(opportunity.values, ", "),
                     opportunity.is_output ? "from" : "to", role.who, role.file, role.line);
}

std::string partner_for(const Scene& scene, const Opportunity& opportunity, std::string_view values) {
  if (!values.empty()) {
    if (opportunity.is_output) throw Refusal("the process chooses what it sends, so give just the number");
    const std::vector<NameId> known = known_names(scene);
    const Heap& heap = scene.heap();
    for (const std::uint64_t serial : make_addition(scene, values, 1, true).serials) {
      for (NameId name = 0; name < heap.name_extent(); ++name) {
        if (heap.kind(name) == Heap::NameKind::Private && heap.serial(Value::name(name)) == serial &&
            std::ranges::count(known, name) == 0)
          throw Refusal(fmt::format("the environment does not know {}", value_text(heap, Value::name(name))));
      }
    }
    return fmt::format("{}<{}>", opportunity.channel, values);
  }
  std::vector<std::string> names;
  names.reserve(opportunity.values.size());
  for (std::size_t i = 0; i < opportunity.values.size(); ++i)
    names.push_back("env" + std::string(i + 1, '\''));
  const std::string list = fmt::format("{}", fmt::join(names, ", "));
  const std::string keep = fmt::format("{}<{}>", kMemory, list);
  if (opportunity.is_output)
    return fmt::format("{}({}).{}", opportunity.channel, list, opportunity.extrudes ? keep : "0");
  return names.empty() ? opportunity.channel + "<>"
                       : fmt::format("(new {0}) {1}<{0}>.{2}", list, opportunity.channel, keep);
}

Move meeting_with(const Scene& scene, const Opportunity& opportunity, const std::string& definition) {
  const auto is_added = [&](Party party) {
    return scene.program().name_of(scene.soup().frames.site(party.frame).definition) == definition;
  };
  for (const Move& move : Moves(scene.machine(), {is_added, true}).all()) {
    const Record record = scene.preview(move);
    if (is_same(opportunity.is_output ? record.actor : record.partner, opportunity.role)) return move;
  }
  const bool is_instant = std::ranges::none_of(inputs_and_outputs(scene), [&](Party party) {
    return is_added(party) && scene.soup().ports.rate(scene.soup().frames.offer(party).port);
  });
  throw Refusal(is_instant ? fmt::format("this input takes {}", counted(opportunity.values.size(), "value"))
                           : "this channel has a rate, so the instant steps come first");
}

}  // namespace nupi
