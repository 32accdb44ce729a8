// A searched graph for people and for other tools.
#pragma once

#include <ostream>

#include "space/search.hpp"

namespace nupi {

// These need a search that kept its edges and labels. They write the states that were expanded.
void write_dot(const Search& search, std::ostream& out);
void write_aldebaran(const Search& search, std::ostream& out);

// What seems to keep a search from ending, such as "messages on job pile up", each with its place.
std::vector<Note> what_grows(const Search& search);

}  // namespace nupi
