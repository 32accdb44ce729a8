// Joins the declarations of all files into one model, with one declaration for each name.
#pragma once

#include <vector>

#include "analysis/imports.hpp"

namespace nupi {

// An override takes the place, in the order of declarations, of the one that it replaces.
void link(const std::vector<ParsedFile>& files, Model& model, Diagnostics& diagnostics);

}  // namespace nupi
