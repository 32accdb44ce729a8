#include "machine/report.hpp"

#include <fmt/format.h>

#include <map>

#include "program/value_text.hpp"

namespace nupi {
namespace {

// The source on one line, cut short at a character's start.
std::string excerpt(const Program& program, ProcessId term) {
  constexpr std::size_t kLongest = 60;
  std::string text;
  for (const char c : program.model->sources.text(program.span_of(term))) {
    if (text.size() >= kLongest && (static_cast<unsigned char>(c) & 0xC0U) != 0x80U) return text + "...";
    const bool blank = static_cast<unsigned char>(c) <= ' ';
    if (!blank || !text.ends_with(' ')) text += blank ? ' ' : c;
  }
  return text;
}

std::string describe_offer(const Machine& machine, Party party) {
  const Soup& soup = machine.soup();
  const Branch& branch = soup.frames.branch(party);
  const Offer offer = soup.frames.offer(party);
  if (offer.port == Offer::kTimer) {
    return fmt::format("until time {}", soup.timers.all()[offer.position].deadline.to_nine_places().value());
  }
  std::string text = "to take a silent step";
  if (branch.kind == BranchKind::Input || branch.kind == BranchKind::Output) {
    const std::string values =
        branch.arity == 0 ? "" : fmt::format(" {} value{}", branch.arity, branch.arity == 1 ? "" : "s");
    text = fmt::format("to {}{} on {}", branch.kind == BranchKind::Input ? "receive" : "send", values,
                       brief_text(machine.heap(), Value::name(machine.channel_of(offer.port))));
  }
  if (const auto rate = soup.ports.rate(offer.port)) text += fmt::format(" at rate {}", *rate);
  return text;
}

std::string describe_variables(const Machine& machine, Frame frame) {
  constexpr std::size_t kMostShown = 8;
  const Terms& terms = machine.program().model->terms;
  const auto binders = machine.program().variables_of(machine.soup().frames.site(frame));
  const auto values = machine.soup().frames.variables(frame);
  std::string text;
  for (std::size_t i = 0; i < std::min(binders.size(), kMostShown); ++i) {
    const Symbol name = terms.binders[binders[i]].name;
    text += fmt::format("{}{} = {}", i == 0 ? ", with " : ", ", name == kNone ? "_" : terms.symbols[name],
                        brief_text(machine.heap(), values[i]));
  }
  return binders.size() > kMostShown ? text + ", ..." : text;
}

// A unit is one process. It is reported at the first frame in it.
Frame first_frame(const Soup& soup, Part part) {
  while (part.is_scope && soup.scopes[part.id].frame == kNoFrame) part = soup.scopes[part.id].parts.front();
  return part.is_scope ? soup.scopes[part.id].frame : part.id;
}

// What one waiting process, or the `;` or replication that a scope's frame stands for, waits for.
std::string describe_waiting(const Machine& machine, Frame frame) {
  const Program& program = machine.program();
  const Site& site = machine.soup().frames.site(frame);
  if (site.kind == SiteKind::Sequel) return "waits for the left side of ';' to end";
  if (site.kind == SiteKind::Replication) return "is replicated";
  std::vector<std::string> offers;
  std::vector<std::string> prefixes;
  for (std::uint32_t i = 0; i < site.branches.size; ++i) {
    offers.push_back(describe_offer(machine, {frame, i}));
    prefixes.push_back(excerpt(program, program.branches_of(site)[i].prefix));
  }
  return fmt::format("waits {} ({}{}{})", fmt::join(offers, " or "), site.kind == SiteKind::Server ? "!" : "",
                     fmt::join(prefixes, " + "), describe_variables(machine, frame));
}

std::string describe_unit(const Machine& machine, ScopeId unit) {
  constexpr std::size_t kMostShown = 8;
  const Soup& soup = machine.soup();
  std::vector<std::string> offers;
  std::size_t count = 0;
  soup.for_each_part(Part::scope(unit), [&](Part part) {
    for (std::uint32_t i = 0; !part.is_scope && i < soup.frames.site(part.id).branches.size; ++i) {
      if (count++ < kMostShown) offers.push_back(describe_offer(machine, {part.id, i}));
    }
  });
  if (count > kMostShown) offers.push_back(fmt::format("on {} more", count - kMostShown));
  return fmt::format("{} {}",
                     soup.scopes[unit].kind == ScopeKind::Replication ? "is replicated, and waits" : "waits",
                     fmt::join(offers, " or "));
}

std::string describe_part(const Machine& machine, Part part) {
  if (!part.is_scope) return describe_waiting(machine, part.id);
  const Scope& scope = machine.soup().scopes[part.id];
  if (scope.tentative) return describe_unit(machine, part.id);
  return describe_waiting(machine, scope.frame) +
         (scope.lost_parts ? "; a part of that waits on a channel that nobody else knows" : "");
}

// Shorter texts first, so that c[9] comes before c[10].
bool reads_before(const std::string& a, const std::string& b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// Only a few processes at each place are described, so a million leftovers cost little. Returns their number.
std::uint64_t list_kind(const Machine& machine, bool at_rest, std::size_t most,
                        std::vector<Waiting>& listed) {
  const Soup& soup = machine.soup();
  std::uint64_t total = 0;
  std::map<Span, std::vector<std::pair<Part, Frame>>> places;
  soup.for_each_settled([&](Part part) {
    // What a `;` waits for is the cause of a deadlock, even if it would be at rest elsewhere.
    const ScopeId home = part.is_scope ? soup.scopes[part.id].parent : soup.frames.scope(part.id);
    if ((soup.at_rest(part) && home == kTopScope) != at_rest) return;
    const Frame frame = first_frame(soup, part);
    total += soup.copies(frame);
    auto& examples = places[machine.program().span_of(soup.frames.site(frame).term)];
    if (examples.size() < most || soup.in_crowd(frame)) examples.emplace_back(part, frame);
  });

  std::size_t places_left = places.size();
  for (auto place = places.begin(); place != places.end() && most > 0; ++place) {
    std::map<std::string, std::uint64_t, decltype(&reads_before)> counts(reads_before);
    for (const auto& [part, frame] : place->second)
      counts[describe_part(machine, part)] += soup.copies(frame);
    const DefinitionId definition = soup.frames.site(place->second.front().second).definition;
    const std::size_t kept_for_others = std::min(most - 1, --places_left);
    for (auto entry = counts.begin(); entry != counts.end() && most > kept_for_others; ++entry, --most) {
      listed.push_back({definition, place->first, entry->first, entry->second, at_rest});
    }
  }
  return total;
}

}  // namespace

Leftovers list_leftovers(Machine& machine, std::size_t most_stuck, std::size_t most_at_rest) {
  machine.collect_garbage();
  Leftovers leftovers;
  leftovers.stuck = list_kind(machine, false, most_stuck, leftovers.listed);
  leftovers.at_rest = list_kind(machine, true, most_at_rest, leftovers.listed);
  return leftovers;
}

Diagnostic explain(const RunError& error, const Machine& machine) {
  Diagnostic diagnostic = error.diagnostic;
  const std::string where =
      diagnostic.definition.empty() ? "" : fmt::format("in {}, ", diagnostic.definition);
  diagnostic.notes.push_back({fmt::format("{}at step {}, time {}, with seed {}", where, machine.steps(),
                                          machine.now(), machine.seed())});
  return diagnostic;
}

}  // namespace nupi
