// `Client.Get` in a formula: a process waits at the head of Client, with its parameter Get true.
#pragma once

#include "analysis/model.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// Makes each flag a resolved `at`. It adds expressions, so it runs before the walks that hold references.
void resolve_flags(Model& model, Diagnostics& diagnostics);

}  // namespace nupi
