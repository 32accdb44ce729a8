// The words that completion offers beside a model's own names.
#pragma once

#include "editor/outline.hpp"

namespace nupi::editor {

// Those that are special in a declaration of this kind, or that can start the next one.
std::vector<std::string> keywords(Kind declaration);

}  // namespace nupi::editor
