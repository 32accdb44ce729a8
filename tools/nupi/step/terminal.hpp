// The stepper on standard input and output.
#pragma once

#include "step/shell.hpp"

namespace nupi::cli {

// Whether a person is typing, and not a script.
bool is_interactive();

// With `json`, the answers go to standard error, and standard output gets one object at the end.
ExitStatus step_in_terminal(Stepper& stepper, const Opening& opening, std::optional<std::uint64_t> page_size,
                            bool json);

}  // namespace nupi::cli
