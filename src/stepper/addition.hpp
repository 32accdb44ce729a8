// From the text of a process, typed in mid-run, to a definition that can be loaded beside the model.
#pragma once

#include "stepper/scene.hpp"

namespace nupi {

// The text may use the scene's private names, as r#3 or as r_3. Throws Refusal if one is not there, or if the
// text holds more than a process. `number` counts the additions, from 1.
Addition make_addition(const Scene& scene, std::string_view text, std::size_t number, bool by_environment);

}  // namespace nupi
