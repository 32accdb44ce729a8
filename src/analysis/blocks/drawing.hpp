// A model's schemes as pictures.
#pragma once

#include <ostream>

#include "analysis/model.hpp"

namespace nupi {

// Writes one DOT graph: a box for each instance, an oval for each public channel, an arrow for each wire.
void draw_schemes(const Model& model, std::ostream& out);

}  // namespace nupi
