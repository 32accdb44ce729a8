// A run of an interaction's processes, drawn with the diagram's own lifelines and messages.
#pragma once

#include "dialects/interaction/interaction.hpp"
#include "support/diagram_writer.hpp"

namespace nupi::uml {

// A step, or a remark on the state so far.
struct RunEntry {
  std::string text;  // A step's label, such as `get<>`.
  bool is_remark = false;
  bool starts_loop = false;
};

std::string run_diagram(const Interaction& interaction, std::span<const RunEntry> run,
                        DiagramLanguage language);

}  // namespace nupi::uml
