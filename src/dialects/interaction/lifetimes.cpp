// Creation and destruction. Only what is wrong on every way through the diagram is refused, since guards in
// prose may rule out the others.
#include <fmt/core.h>

#include "dialects/interaction/builder.hpp"

namespace nupi::uml {
namespace {

// What holds on every way to a place.
struct Known {
  Lifelines in_use;
  Lifelines destroyed;

  void meet(const Known& other) {
    in_use &= other.in_use;
    destroyed &= other.destroyed;
  }
};

void check_event(const Interaction& interaction, const Statement& event, Known& known) {
  if (event.creates) {
    if (known.in_use[event.to]) {
      refuse(
          event.span, "lifetime",
          fmt::format("this creates '{}', which is already in use", interaction.lifelines[event.to].title));
    }
    known.destroyed.reset(event.to);
  }
  for (const LifelineId id : {event.from, event.to}) {
    if (id == kOutside) continue;
    if (known.destroyed[id]) {
      refuse(event.span, "lifetime",
             fmt::format("'{}' has been destroyed by now", interaction.lifelines[id].title),
             "create it again first, or use 'deactivate' if it only comes to rest");
    }
    known.in_use.set(id);
  }
  if (event.kind != Kind::Destroy) return;
  known.in_use.reset(event.from);
  known.destroyed.set(event.from);
}

Known check(const Interaction& interaction, const std::vector<Statement>& body, Known known) {
  for (const Statement& statement : body) {
    if (!statement.is_fragment()) {
      check_event(interaction, statement, known);
      continue;
    }
    const Known before = known;
    const bool takes_one =
        statement.kind == Kind::Alt && statement.operands.size() > 1 && statement.from == kOutside;
    if (takes_one) known = {Lifelines().set(), Lifelines().set()};
    for (const Operand& operand : statement.operands) known.meet(check(interaction, operand.body, before));
  }
  return known;
}

}  // namespace

void check_lifetimes(const Interaction& interaction) { check(interaction, interaction.body, {}); }

}  // namespace nupi::uml
