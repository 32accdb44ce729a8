#include "dialects/interaction/drift.hpp"

#include <algorithm>
#include <set>

#include "analysis/report.hpp"

namespace nupi::uml {
namespace {

// For each lifeline with an event in a pass, itself and those that it waits for.
void note_waits(const std::vector<Statement>& body, std::vector<Lifelines>& waits_for) {
  for (const Statement& statement : body) {
    if (statement.kind == Kind::Break) continue;
    for (const Operand& operand : statement.operands) note_waits(operand.body, waits_for);
    if (statement.from != kOutside) waits_for[statement.from].set(statement.from);
    if (statement.to != kOutside) waits_for[statement.to].set(statement.to);
    if (statement.joins_two()) waits_for[statement.to].set(statement.from);
    if (statement.joins_two() && !statement.travels()) waits_for[statement.from].set(statement.to);
  }
}

// A lifeline that never waits for some other, or kOutside.
LifelineId runaway(const Interaction& interaction, const Decision& loop) {
  std::vector<Lifelines> waits_for(interaction.lifelines.size());
  note_waits(loop.fragment->operands[0].body, waits_for);
  Lifelines active;
  for (const Lifelines& others : waits_for) active |= others;
  if (active.none()) return kOutside;
  const std::vector<LifelineId> members = members_of(active | loop.deciders);
  for (const LifelineId between : members) {
    for (const LifelineId id : members) {
      if (waits_for[id][between]) waits_for[id] |= waits_for[between];
    }
  }
  for (const LifelineId id : members) {
    if ((active & ~waits_for[id]).any()) return id;
  }
  return kOutside;
}

// Whether a lifeline can choose a whole pass that has events, though none of its own, and so never waits.
bool chooses_idle_pass(const Decision& loop, LifelineId id) {
  using Visit = std::pair<const Decision*, bool>;  // And whether the others have had an event by then.
  std::set<Visit> seen;
  for (std::vector<Visit> rest{{&loop, false}}; !rest.empty();) {
    const auto [decision, busy] = rest.back();
    rest.pop_back();
    const Statement& fragment = *decision->fragment;
    if (!decision->deciders[id] || fragment.from != kOutside) continue;
    for (const Part& part : decision->parts) {
      const Lifelines active = covered_by(part.run);
      if (active[id] || part.next == nullptr || std::ranges::count(part.next->loops, loop.fragment) == 0)
        continue;
      // A loop that must be entered may hold the lifeline up.
      if (part.operand == nullptr && fragment.least > 0 && covered_by({&fragment, 1})[id]) continue;
      const Visit next{part.next, busy || active.any()};
      if (next == Visit{&loop, true}) return true;
      if (seen.insert(next).second) rest.push_back(next);
    }
  }
  return false;
}

LifelineId idle_decider(const Decision& loop) {
  for (const LifelineId id : members_of(loop.deciders)) {
    if (chooses_idle_pass(loop, id)) return id;
  }
  return kOutside;
}

}  // namespace

void warn_of_drift(const Interaction& interaction, const Plan& plan, Diagnostics& diagnostics) {
  for (const Region& region : plan.regions) {
    for (const Decision& decision : region.decisions) {
      const Statement& loop = *decision.fragment;
      if (loop.kind != Kind::Loop || loop.most || loop.from != kOutside) continue;
      const LifelineId sender = runaway(interaction, decision);
      const LifelineId id = sender == kOutside ? idle_decider(decision) : sender;
      if (id == kOutside) continue;
      report_warning(
          diagnostics, "unbounded-loop", loop.span,
          fmt::format("'{}' can get any number of passes ahead in this loop, so a search may never end",
                      interaction.lifelines[id].title))
          .notes.push_back({fmt::format(
              "bound the passes, as in 'loop up to 3 times', or draw {}",
              sender == kOutside
                  ? "a message that it waits for before it acts alone, as a pass may leave it out"
                  : "a reply that it waits for")});
    }
  }
}

}  // namespace nupi::uml
