// Makes the spelling of a translated definition agree with what its names are meant to be.
#pragma once

#include <functional>

#include "syntax/declaration.hpp"

namespace nupi::calculus {

// The `target` of each Identifier is the binder that it means, or kNone for a public name. Gives a fresh name
// to each binder that would hide another one in use, a public name or a called definition, and clears the
// targets.
void avoid_capture(Terms& terms, const Definition& definition, const std::function<Symbol(Symbol)>& fresh);

}  // namespace nupi::calculus
