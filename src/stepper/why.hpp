// What a waiting process needs, and who could give it.
#pragma once

#include "stepper/scene.hpp"

namespace nupi {

// A heading for the process, and indented lines for each of its offers.
std::vector<std::string> why(const Scene& scene, const Scene::Process& process);

}  // namespace nupi
