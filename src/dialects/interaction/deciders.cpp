#include "dialects/interaction/deciders.hpp"

#include <algorithm>
#include <utility>

namespace nupi::uml {
namespace {

// The lifelines that, on every way from the fragment to some place, have had an event that waited for the
// choice. Nothing if no way leads there.
using Behind = std::optional<Lifelines>;

Behind meet(const Behind& a, const Behind& b) { return a && b ? *a & *b : a ? a : b; }

// The one or two waiting lifelines of an event, the sender first.
using Parties = std::pair<LifelineId, LifelineId>;

class FirstEvents {
 public:
  FirstEvents(const Statement& fragment, const Lifelines& waiting) : start_(&fragment), waiting_(waiting) {}

  std::vector<Parties> found;

  // Up to the end of a scope that a `break` leaves.
  Behind scope(const std::vector<Statement>& body, Behind behind) {
    Behind broken;
    behind = sequence(body, behind, broken);
    return meet(behind, broken);
  }

 private:
  Behind sequence(const std::vector<Statement>& body, Behind behind, Behind& broken) {
    for (const Statement& statement : body) {
      if (&statement == start_) {
        behind = Lifelines();
        start_ = nullptr;
      }
      if (statement.is_fragment()) {
        behind = fragment(statement, behind, broken);
      } else if (behind && statement.travels()) {
        event(statement.from, statement.from, *behind);
        if ((*behind)[statement.from]) behind->set(statement.to);
        event(statement.to, statement.to, *behind);
      } else if (behind) {
        event(statement.from == kOutside ? statement.to : statement.from,
              statement.to == kOutside ? statement.from : statement.to, *behind);
      }
    }
    return behind;
  }

  void event(LifelineId a, LifelineId b, Lifelines& behind) {
    if (!behind[a] && !behind[b]) {
      if (!waiting_[a] && !waiting_[b]) return;
      found.emplace_back(waiting_[a] ? a : b, waiting_[b] ? b : a);
    }
    behind.set(a).set(b);
  }

  Behind fragment(const Statement& statement, Behind behind, Behind& broken) {
    if (statement.kind == Kind::Loop) return loop(statement, behind);
    if (behind && statement.from != kOutside) event(statement.from, statement.from, *behind);
    const bool may_skip =
        statement.kind != Kind::Par && (statement.operands.size() == 1 || statement.from != kOutside);
    Behind after = may_skip ? behind : std::nullopt;
    for (const Operand& operand : statement.operands) {
      const bool is_par = statement.kind == Kind::Par;
      const Behind end = is_par ? scope(operand.body, behind) : sequence(operand.body, behind, broken);
      if (statement.kind == Kind::Break) {
        broken = meet(broken, end);
      } else {
        after = is_par && after && end ? *after | *end : meet(after, end);
      }
    }
    return after;
  }

  // Lifelines only fall behind, so a second pass finds more only if the first held the start.
  Behind loop(const Statement& statement, Behind head) {
    Behind broken;
    for (bool again = true; again;) {
      if (head && statement.from != kOutside) event(statement.from, statement.from, *head);
      const Behind end = sequence(statement.operands[0].body, head, broken);
      again = !head && end;
      head = meet(head, end);
    }
    return meet(head, broken);
  }

  const Statement* start_;
  Lifelines waiting_;
};

}  // namespace

Lifelines deciders_of(const Interaction& interaction, const Statement& fragment, const Lifelines& waiting) {
  FirstEvents first(fragment, waiting);
  first.scope(interaction.body, std::nullopt);
  std::vector<Parties> open = std::move(first.found);
  if (open.empty()) return Lifelines().set(members_of(waiting).front());

  Lifelines deciders;
  while (!open.empty()) {
    // Those with no partner must decide. Then the busiest goes first, and a sender before its receiver.
    std::vector<std::size_t> weight(interaction.lifelines.size());
    for (const auto& [sender, receiver] : open) {
      weight[sender] += sender == receiver ? 4 * open.size() * open.size() : 2 * open.size() + 1;
      weight[receiver] += 2 * open.size();
    }
    deciders.set(static_cast<std::size_t>(std::ranges::max_element(weight) - weight.begin()));
    std::erase_if(open,
                  [&](const Parties& event) { return deciders[event.first] || deciders[event.second]; });
  }
  return deciders;
}

}  // namespace nupi::uml
