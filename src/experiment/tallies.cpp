#include "experiment/tallies.hpp"

#include "program/operations.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

bool names_one_channel(const Terms& terms, ExprId atom) {
  bool has_wildcard = false;
  walk_expr(terms, terms.ids(terms.exprs[atom].operands)[0],
            [&](ExprId id) { has_wildcard |= terms.exprs[id].kind == ExprKind::Wildcard; });
  return !has_wildcard;
}

}  // namespace

Tallies::Tallies(const Measures& measures, Machine& machine)
    : measures_(measures),
      machine_(machine),
      heads_(measures.heads.size()),
      events_(measures.events.size()),
      ports_(measures.offers.size(), kSilent) {}

void Tallies::changed(Part process, std::int32_t change) {
  if (process.is_scope) {
    for (std::size_t i = 0; i < heads_.size(); ++i)
      heads_[i] += std::int64_t{change} * machine_.soup().count_where(process, [&](Frame frame) {
        return matches(measures_.heads[i], frame);
      });
    return;
  }
  const Frames& frames = machine_.soup().frames;
  const Site& site = frames.site(process.id);
  const auto arguments = arguments_at_head(machine_.program(), site, frames.variables(process.id));
  for (std::size_t i = 0; i < heads_.size(); ++i) {
    const WatchedPattern& watch = measures_.heads[i];
    if (watch.definition == site.definition && watch.pattern.matches(machine_.heap(), arguments))
      heads_[i] += change;
  }
}

bool Tallies::matches(const WatchedPattern& watch, Frame frame) const {
  const Frames& frames = machine_.soup().frames;
  const Site& site = frames.site(frame);
  return site.at_head && site.definition == watch.definition &&
         watch.pattern.matches(machine_.heap(),
                               arguments_at_head(machine_.program(), site, frames.variables(frame)));
}

// A step counts once, however many calls it makes, and the start of the run is no step.
void Tallies::count_step(EventTally& tally) const {
  if (std::exchange(tally.latest_step, machine_.steps()) != machine_.steps()) ++tally.steps;
}

void Tallies::entered(DefinitionId definition, std::span<const Value> arguments) {
  for (std::size_t i = 0; i < events_.size(); ++i) {
    const WatchedPattern& watch = measures_.events[i];
    if (watch.definition == definition && watch.pattern.matches(machine_.heap(), arguments))
      count_step(events_[i]);
  }
}

void Tallies::sent(NameId channel, std::span<const Value> message) {
  const Heap& heap = machine_.heap();
  for (std::size_t i = 0; i < events_.size(); ++i) {
    const WatchedPattern& watch = measures_.events[i];
    Value captured;
    if (watch.definition != kNone || !watch.pattern.matches(heap, channel, message, &captured) ||
        !machine_.is_visible(channel))
      continue;
    EventTally& tally = events_[i];
    count_step(tally);
    if (!watch.captures) continue;
    try {
      const long double number = captured.is_whole() ? static_cast<long double>(heap.as_whole(captured))
                                                     : need_number(heap, captured, "this measure");
      tally.sum += number;
      tally.least = tally.steps == 1 ? number : std::min(tally.least, number);
      tally.most = tally.steps == 1 ? number : std::max(tally.most, number);
    } catch (const ValueError& error) {
      measures_.fail(watch.expr, error);
    }
  }
}

bool Tallies::on_offer(std::uint32_t watch, Side side) {
  const Ports& ports = machine_.soup().ports;
  const Pattern& pattern = measures_.offers[watch].pattern;
  const auto suits = [&](NameId port) {
    return port != kSilent && ports.is_open(port) &&
           pattern.matches_channel(machine_.heap(), machine_.channel_of(port), ports.arity(port));
  };
  if (suits(ports_[watch])) return offered_at(ports_[watch], pattern, side);
  for (NameId port = 0; port < ports.extent(); ++port) {
    if (!suits(port)) continue;
    if (names_one_channel(measures_.model().terms, measures_.offers[watch].expr)) ports_[watch] = port;
    if (offered_at(port, pattern, side)) return true;
  }
  return false;
}

bool Tallies::offered_at(NameId port, const Pattern& pattern, Side side) {
  const Ports& ports = machine_.soup().ports;
  const NameId channel = machine_.channel_of(port);
  if (ports.count(port, side) == 0 || !machine_.is_visible(channel)) return false;
  if (pattern.takes_any_values()) return true;
  bool found = false;
  ports.for_each_party(port, side, [&](Party party, std::uint32_t /*copies*/) {
    found = found || pattern.matches(machine_.heap(), channel, machine_.preview(party));
  });
  return found;
}

}  // namespace nupi
