// Which lifelines choose a fragment's operand.
#pragma once

#include "dialects/interaction/interaction.hpp"

namespace nupi::uml {

// A few of the `waiting` lifelines, such that whatever can be the first event of any of them from the start
// of the fragment on involves one of the few. So no event is held up if the choice is left until one of them
// arrives. Letting the others choose too would add no trace, but an idle one could choose passes without end.
Lifelines deciders_of(const Interaction& interaction, const Statement& fragment, const Lifelines& waiting);

}  // namespace nupi::uml
