// A run as a sequence diagram, with a lifeline for each agent.
#pragma once

#include "stepper/stepper.hpp"
#include "support/diagram_writer.hpp"

namespace nupi {

// From the start to the present.
std::string sequence_diagram(const Stepper& stepper, DiagramLanguage language);

}  // namespace nupi
