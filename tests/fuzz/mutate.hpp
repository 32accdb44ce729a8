// Changes to whole lines and words. Unlike changes to bytes, these often leave a text that still loads.
#pragma once

#include <string>

namespace nupi::fuzz {

// Copies, drops or replaces a line, a few tokens or a word, with another from the same text.
std::string mutated(const std::string& text, unsigned seed);

}  // namespace nupi::fuzz
