// How `simulate` and `merge` end.
#pragma once

#include "exit_status.hpp"
#include "experiment/summary.hpp"

namespace nupi::cli {

void print_failure(const Experiment& experiment, const Failure& failure);

// Writes the tables and the report of a folder whose journal is complete, and prints the summary. `shown` is
// a task whose failure has been printed already.
ExitStatus publish(const Folder& folder, bool json, std::optional<std::uint64_t> shown = std::nullopt);

}  // namespace nupi::cli
