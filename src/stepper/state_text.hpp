// A scene as a term.
#pragma once

#include "stepper/filter.hpp"

namespace nupi {

// One process, on one line, with private names as r#3. The right side of a `;` reads "... ; Q".
std::string term_of(const Scene& scene, const Scene::Process& process);
// One of its prefixes, with what follows it.
std::string term_of(const Scene& scene, Party party);

// The lines of .pi text for the processes that pass, each with its call in a comment. Unfiltered, and as the
// body of a definition beside the model's own, it behaves as the run would from here.
std::vector<std::string> state_text(const Scene& scene, const Filter& filter = {});

}  // namespace nupi
