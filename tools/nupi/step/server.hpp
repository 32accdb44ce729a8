// The stepper in a browser.
#pragma once

#include "step/shell.hpp"

namespace nupi::cli {

// Prints the page's address, and serves it on loopback until the command is ended. Port 0 is any free one;
// with none given it is the usual port, or any if that is taken.
ExitStatus step_in_browser(Stepper& stepper, const Opening& opening, std::optional<std::uint64_t> port,
                           bool json);

}  // namespace nupi::cli
