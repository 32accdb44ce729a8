// A whole model as one text.
#pragma once

#include <string>

#include "analysis/model.hpp"
#include "syntax/print.hpp"

namespace nupi {

// Imports are inlined, and overrides and settings applied, so that the text and unicode notations load again
// anywhere with the same meaning. LaTeX is a whole document.
std::string show(const Model& model, Notation notation = Notation::Text);

}  // namespace nupi
