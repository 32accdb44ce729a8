#include "experiment/tallies.hpp"

#include "program/operations.hpp"

namespace nupi {
namespace {

Side side_watched(const Measures& measures, const WatchedPattern& watch) {
  return measures.model().terms.exprs[watch.expr].kind == ExprKind::CanSend ? Senders : Receivers;
}

}  // namespace

Tallies::Tallies(const Measures& measures, Machine& machine)
    : measures_(measures),
      machine_(machine),
      heads_(measures.heads.size()),
      events_(measures.events.size()),
      candidates_(measures.offers.size()) {}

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

void Tallies::made(Frame frame) {
  const auto branches = machine_.program().branches_of(machine_.soup().frames.site(frame));
  for (std::uint32_t i = 0; i < branches.size(); ++i) {
    if (branches[i].kind <= BranchKind::Input) newcomers_.push_back({frame, i});
  }
}

void Tallies::note_ports() {
  for (const Party party : newcomers_) {
    const NameId port = machine_.soup().frames.offer(party).port;
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      auto& [ports, listed] = candidates_[i];
      if ((port < listed.size() && listed[port]) || !has_offers(port, measures_.offers[i])) continue;
      if (port >= listed.size()) listed.resize(2 * std::size_t{port} + 1);
      listed[port] = true;
      ports.push_back(port);
    }
  }
  newcomers_.clear();
}

bool Tallies::on_offer(std::uint32_t watch) {
  auto& [ports, listed] = candidates_[watch];
  for (std::size_t i = ports.size(); i-- > 0;) {
    const bool offered = has_offers(ports[i], measures_.offers[watch]);
    if (offered && has_values(ports[i], measures_.offers[watch])) return true;
    if (offered && machine_.program().reads_now) continue;  // The same output may send other values later.
    listed[ports[i]] = false;
    ports[i] = ports.back();
    ports.pop_back();
  }
  return false;
}

// The port may have been closed, or given to another channel, since it was noted.
bool Tallies::has_offers(NameId port, const WatchedPattern& watch) const {
  const Ports& ports = machine_.soup().ports;
  if (!ports.is_open(port) || ports.count(port, side_watched(measures_, watch)) == 0) return false;
  const NameId channel = machine_.channel_of(port);
  return watch.pattern.matches_channel(machine_.heap(), channel, ports.arity(port)) &&
         machine_.is_visible(channel);
}

bool Tallies::has_values(NameId port, const WatchedPattern& watch) {
  if (watch.pattern.takes_any_values()) return true;
  bool found = false;
  machine_.soup().ports.for_each_party(port, Senders, [&](Party party, std::uint32_t /*copies*/) {
    found =
        found || watch.pattern.matches(machine_.heap(), machine_.channel_of(port), machine_.preview(party));
  });
  return found;
}

}  // namespace nupi
