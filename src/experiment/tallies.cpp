#include "experiment/tallies.hpp"

#include <set>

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
      candidates_(measures.offers.size()),
      head_rounds_(measures.heads.size()) {}

template <class Visit>
void Tallies::for_each_head_matched(Frame frame, const Visit& visit) const {
  const Frames& frames = machine_.soup().frames;
  const Site& site = frames.site(frame);
  if (!site.at_head) return;
  const auto arguments = arguments_at_head(machine_.program(), site, frames.variables(frame));
  const auto matches = [&](const Pattern& pattern, Value* captured) {
    return pattern.matches(machine_.heap(), arguments, captured);
  };
  measures_.head_index.for_each_candidate(site.definition, matches, [&](std::uint32_t watch) {
    if (matches(measures_.heads[watch].pattern, nullptr)) visit(watch);
  });
}

void Tallies::changed(Part process, std::int32_t change) {
  if (!process.is_scope) {
    for_each_head_matched(process.id, [&](std::uint32_t watch) { count_head(watch, change); });
    return;
  }
  std::map<std::uint32_t, std::set<Frame>> matched;
  const Soup& soup = machine_.soup();
  soup.for_each_part(process, [&](Part part) {
    if (!part.is_scope)
      for_each_head_matched(part.id, [&](std::uint32_t watch) { matched[watch].insert(part.id); });
  });
  for (const auto& entry : matched) {
    const auto is_matched = [&](Frame frame) { return entry.second.contains(frame); };
    count_head(entry.first, std::int64_t{change} * soup.count_where(process, is_matched));
  }
}

void Tallies::count_head(std::uint32_t watch, std::int64_t change) {
  heads_[watch] += change;
  if (!measures_.heads[watch].histories.empty() && std::exchange(head_rounds_[watch], round_) != round_)
    stirred_.push_back(&measures_.heads[watch]);
}

// A step counts once, however many calls it makes, and the start of the run is no step.
void Tallies::count_step(std::uint32_t watch) {
  if (std::exchange(events_[watch].latest_step, machine_.steps()) == machine_.steps()) return;
  ++events_[watch].steps;
  if (!measures_.events[watch].histories.empty()) stirred_.push_back(&measures_.events[watch]);
}

void Tallies::entered(DefinitionId definition, std::span<const Value> arguments) {
  const auto matches = [&](const Pattern& pattern, Value* captured) {
    return pattern.matches(machine_.heap(), arguments, captured);
  };
  measures_.event_index.for_each_candidate(definition, matches, [&](std::uint32_t watch) {
    if (matches(measures_.events[watch].pattern, nullptr)) count_step(watch);
  });
}

void Tallies::sent(NameId channel, std::span<const Value> message) {
  const auto matches = [&](const Pattern& pattern, Value* captured) {
    return pattern.matches(machine_.heap(), channel, message, captured);
  };
  measures_.event_index.for_each_candidate(
      kNone, matches, [&](std::uint32_t watch) { count_message(watch, channel, message); });
}

void Tallies::count_message(std::uint32_t watch, NameId channel, std::span<const Value> message) {
  const Heap& heap = machine_.heap();
  const WatchedPattern& watched = measures_.events[watch];
  Value captured;
  if (!watched.pattern.matches(heap, channel, message, &captured) || !machine_.is_visible(channel)) return;
  EventTally& tally = events_[watch];
  count_step(watch);
  if (!watched.captures) return;
  try {
    const long double number = captured.is_whole() ? static_cast<long double>(heap.as_whole(captured))
                                                   : need_number(heap, captured, "this measure");
    tally.sum += number;
    tally.least = tally.steps == 1 ? number : std::min(tally.least, number);
    tally.most = tally.steps == 1 ? number : std::max(tally.most, number);
  } catch (const ValueError& error) {
    measures_.fail(watched.expr, error);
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
    if (!machine_.soup().ports.is_open(port)) continue;
    const auto matches = [&](const Pattern& pattern, Value* captured) {
      return pattern.matches_channel(machine_.heap(), machine_.channel_of(port),
                                     machine_.soup().ports.arity(port), captured);
    };
    measures_.offer_index.for_each_candidate(kNone, matches, [&](std::uint32_t watch) {
      auto& [ports, listed] = candidates_[watch];
      if (has_offers(port, measures_.offers[watch]) && listed.insert(port).second) ports.push_back(port);
    });
  }
  newcomers_.clear();
}

bool Tallies::on_offer(std::uint32_t watch) {
  auto& [ports, listed] = candidates_[watch];
  for (std::size_t i = ports.size(); i-- > 0;) {
    const bool offered = has_offers(ports[i], measures_.offers[watch]);
    if (offered && has_values(ports[i], measures_.offers[watch])) return true;
    if (offered && machine_.program().reads_now) continue;  // The same output may send other values later.
    listed.erase(ports[i]);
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
