#include "stepper/finder.hpp"

#include <fmt/format.h>

#include <charconv>

#include "machine/draws.hpp"
#include "program/value_text.hpp"

namespace nupi {
namespace {

template <class Number>
bool parse_number(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

std::optional<Value> parse_value(Heap& heap, std::string_view text) {
  if (text == "true" || text == "false") return Value::boolean(text == "true");
  if (std::int64_t whole = 0; parse_number(text, whole)) return heap.whole(whole);
  if (double real = 0; parse_number(text, real) && std::isfinite(real)) return heap.number(real);
  return std::nullopt;
}

template <class Visit>
void for_each_enabled(const Ports& ports, const Visit& visit) {
  if (ports.instant_steps() > 0) {
    ports.for_each_instant(visit);
  } else {
    ports.for_each_rated(visit);
  }
}

bool is_silent(const Machine& machine, NameId port) { return machine.heap().root(port) == kSilent; }

// A channel and its arity, or the rate of silent steps.
std::string key_of(const Machine& machine, NameId port) {
  const Ports& ports = machine.soup().ports;
  if (is_silent(machine, port)) return fmt::format("@{}", ports.rate(port).value_or(0));
  return value_text(machine.heap(), Value::name(machine.channel_of(port))) + '/' +
         fmt::to_string(ports.arity(port));
}

std::string key_of(const Record& record) {
  return record.sends() ? record.channel + '/' + fmt::to_string(record.values.size())
                        : fmt::format("@{}", *record.rate);
}

// Where a key will not do: a step that failed has no values to tell its arity by, an untimed one has no rate,
// and an edit may have changed a rate.
std::vector<NameId> similar_ports(const Machine& machine, const Record& record) {
  std::vector<NameId> found;
  for_each_enabled(machine.soup().ports, [&](NameId port) {
    if (is_silent(machine, port) == record.sends()) return;
    if (!record.sends() ||
        value_text(machine.heap(), Value::name(machine.channel_of(port))) == record.channel)
      found.push_back(port);
  });
  return found;
}

Move pass_time(Machine& machine, const Record& record) {
  const Soup& soup = machine.soup();
  Move move{.time = machine.time()};
  if (soup.ports.instant_steps() > 0) {
    if (record.rate) throw Refusal("it has a rate, but an instant step is enabled and comes first");
  } else if (record.rate) {
    if (record.clock < machine.time()) throw Refusal(fmt::format("the time is already {}", machine.now()));
    if (!soup.timers.empty() && soup.timers.first().deadline < record.clock)
      throw Refusal(fmt::format("a timer ends first, at time {}", soup.timers.first().deadline.value()));
    move = {.delay = Move::Delay::Rate, .time = record.clock};
  } else if (record.kind == Record::Kind::Timer && !soup.timers.empty()) {
    move = {.delay = Move::Delay::Timer, .time = soup.timers.first().deadline};
  } else {
    throw Refusal(machine.can_step() ? "no instant step is enabled" : "the run has ended");
  }
  if (move.delay != Move::Delay::None) machine.advance(move.time, move.delay == Move::Delay::Rate);
  if (machine.now() != record.time)
    throw Refusal(
        fmt::format("it is at time {}, but the next step is at time {}", record.time, machine.now()));
  return move;
}

std::optional<ScopeId> way_of(const Machine& machine, const Step& step, std::uint32_t across) {
  std::vector<ScopeId> ways =
      machine.soup().ways_to_meet(machine.heap(), step.port, step.actor, step.partner);
  const bool in_one_copy = std::erase(ways, kTopScope) > 0;
  if (across == 0) return in_one_copy ? std::optional(kTopScope) : std::nullopt;
  return across <= ways.size() ? std::optional(ways[across - 1]) : std::nullopt;
}

}  // namespace

Value drawn_value(Machine& machine, Party party, std::string_view text) {
  const std::optional<Distribution> distribution = distribution_of(machine, party);
  if (!distribution) throw Refusal("this step is no draw, so it takes no value");
  const std::span<const Value> preview = machine.preview(party);
  const std::vector<Value> arguments(preview.begin(), preview.end());
  Heap& heap = machine.heap();
  try {
    std::optional<Value> value = parse_value(heap, text);
    if (value && can_give(heap, *distribution, arguments, *value)) return *value;
    if (distribution == Distribution::OneOf && arguments[0].is_list()) {
      for (const Value item : heap.items(arguments[0])) {
        if (value_text(heap, item) == text) return item;
      }
    }
  } catch (const ValueError& error) {
    throw Refusal(error.what());
  }
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (const Value argument : arguments) texts.push_back(brief_text(heap, argument));
  throw Refusal(fmt::format("this draw, with {}, cannot give {}", fmt::join(texts, " and "), text));
}

// Thousands of ports may be enabled at each of a long trace's steps, so their keys are remembered.
std::optional<NameId> Finder::find_port(const Machine& machine, const Record& record) {
  const Ports& ports = machine.soup().ports;
  const std::string key = key_of(record);
  const auto look_up = [&]() -> std::optional<NameId> {
    const auto found = ports_.find(key);
    if (found == ports_.end() || !ports.is_open(found->second) || !ports.enabled(found->second)) return {};
    return key_of(machine, found->second) == key ? std::optional(found->second) : std::nullopt;
  };
  const auto index_new_ports = [&] {
    indexed_.resize(ports.extent());
    for_each_enabled(ports, [&](NameId port) {
      if (std::exchange(indexed_[port], 1) == 0) ports_[key_of(machine, port)] = port;
    });
    return look_up();
  };
  if (const auto port = look_up()) return port;
  if (const auto port = index_new_ports()) return port;
  // A collection has given old handles to new channels.
  ports_.clear();
  indexed_.clear();
  return index_new_ports();
}

std::vector<NameId> Finder::ports_for(const Machine& machine, const Record& record) {
  if (!record.sends() && !record.rate && !machine.untimed) return {kSilent};
  if (record.sends() ? record.fails : !record.rate) return similar_ports(machine, record);
  const std::optional<NameId> port = find_port(machine, record);
  return port ? std::vector{*port} : std::vector<NameId>();
}

// A checker's processes may hold more variables than ours, so only those that both have are compared.
bool Finder::fits(const Machine& machine, Party party, const Role& role) {
  const Role& prefix = narrator_.prefix_of(machine, party);
  if (prefix.nth != role.nth || prefix.prefix != role.prefix || prefix.definition != role.definition)
    return false;
  return std::ranges::all_of(narrator_.role_of(machine, party).variables, [&](const auto& variable) {
    const auto recorded =
        std::ranges::find(role.variables, variable.first, [](const auto& entry) { return entry.first; });
    return recorded == role.variables.end() || recorded->second == variable.second;
  });
}

// The recorded place in the queue is exact for the model that was recorded. In an edited one, any process
// that fits will do.
template <class Accept>
bool Finder::find_party(const Machine& machine, NameId port, Side side, const Role& role,
                        const Accept& accept) {
  const Soup& soup = machine.soup();
  const auto take_if_fit = [&](Party party) { return fits(machine, party, role) && accept(party); };
  if (role.queued < soup.ports.stored(port, side) &&
      take_if_fit(soup.ports.member(port, side, role.queued).party))
    return true;
  bool found = false;
  for (const bool crowds : {true, false}) {
    soup.ports.for_each_party(port, side, [&](Party party, std::uint32_t /*copies*/) {
      found = found || (soup.in_crowd(party.frame) == crowds && take_if_fit(party));
    });
  }
  return found;
}

Move Finder::locate(Machine& machine, const Record& record) {
  if (record.step != machine.steps() + 1)
    throw Refusal(fmt::format("step {} should come next", machine.steps() + 1));
  Move move = pass_time(machine, record);
  Step& step = move.step;
  const bool paired = record.kind == Record::Kind::Communication;
  const Role* missing = &record.actor;
  const auto meets = [&](Party receiver) {
    step.partner = receiver;
    const std::optional<ScopeId> way = way_of(machine, step, record.across);
    step.across = way.value_or(kTopScope);
    return way.has_value();
  };
  const auto acts = [&](Party sender) {
    step.actor = sender;
    missing = &record.partner;
    return !paired || find_party(machine, step.port, Receivers, record.partner, meets);
  };
  const std::vector<NameId> ports = ports_for(machine, record);
  if (ports.empty() && record.sends())
    throw Refusal(fmt::format("no such step on {} is enabled", record.channel));
  const auto has_step = [&](NameId port) {
    step.port = port;
    if (machine.soup().ports.observed(port) == paired)
      throw Refusal(fmt::format("{} is {} observed", record.channel, paired ? "now" : "no longer"));
    return find_party(machine, port, Senders, record.actor, acts);
  };
  if (std::ranges::any_of(ports, has_step)) return move;
  if (record.rate && !record.sends() && std::ranges::any_of(similar_ports(machine, record), has_step))
    return move;
  throw Refusal(fmt::format("no {} is ready at {}", missing->who, missing->prefix));
}

}  // namespace nupi
