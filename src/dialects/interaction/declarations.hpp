// A sequence diagram as a model, for the table of dialects.
#pragma once

#include "dialects/interaction/interaction.hpp"
#include "syntax/declaration.hpp"

namespace nupi::uml {

// Every span lies in the diagram.
Declarations declarations_of(const Interaction& interaction, const Sources& sources, Terms& terms,
                             Diagnostics& diagnostics);

template <DiagramReader Read>
Declarations read_model(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  const std::optional<Interaction> interaction = Read(sources, file, diagnostics);
  return interaction ? declarations_of(*interaction, sources, terms, diagnostics) : Declarations();
}

}  // namespace nupi::uml
