// A run as a sequence diagram, with a lifeline for each agent.
#pragma once

#include "stepper/stepper.hpp"

namespace nupi {

enum class DiagramLanguage : std::uint8_t { PlantUml, Mermaid };

// From the start to the present.
std::string sequence_diagram(const Stepper& stepper, DiagramLanguage language);

}  // namespace nupi
