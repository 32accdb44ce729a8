// An interaction as .pi text.
#pragma once

#include "dialects/interaction/plan.hpp"

namespace nupi::uml {

struct Translation {
  // A comment such as /*7*/ says that what follows comes from `origins[7]` in the diagram.
  std::string text;
  std::vector<Span> origins;
};

Translation translate(const Interaction& interaction, const Plan& plan);

}  // namespace nupi::uml
