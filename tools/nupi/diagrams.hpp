// What `verify` and `explore` show of a model that was read from a sequence diagram.
#pragma once

#include <optional>

#include "dialects/interaction/interaction.hpp"
#include "logic/evidence.hpp"
#include "support/diagram_writer.hpp"

namespace nupi::cli {

struct Diagram {
  uml::Interaction interaction;
  DiagramLanguage language;

  [[nodiscard]] std::string draw(const Evidence& evidence) const;
  // The search must have kept its edges and labels.
  void write_automaton(const Search& search, std::ostream& out) const;
};

inline bool is_diagram(std::string_view dialect) { return dialect == "plantuml" || dialect == "mermaid"; }
// Nothing if the dialect is not one of sequence diagrams.
std::optional<Diagram> diagram_of(const Model& model, std::string_view dialect);

}  // namespace nupi::cli
