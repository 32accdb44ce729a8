// Under weak sequencing, one lifeline can be any number of passes ahead of another, and then the states have
// no end.
#pragma once

#include "dialects/interaction/plan.hpp"

namespace nupi::uml {

// Warns of the loops that look like that. No verdict rests on it.
void warn_of_drift(const Interaction& interaction, const Plan& plan, Diagnostics& diagnostics);

}  // namespace nupi::uml
