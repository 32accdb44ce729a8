// What a finished search found, in a form that outlives it.
#pragma once

#include "space/search.hpp"
#include "stepper/record.hpp"

namespace nupi {

struct Survey {
  std::uint64_t states = 0;
  // Not known if `did` or `entered` has split the states.
  std::optional<std::uint64_t> transitions;
  std::uint64_t deadlocks = 0;
  bool complete = false;
  Cutoff cutoff = Cutoff::None;
  std::optional<Diagnostic> limit;  // Where an unfolding was stopped.
  std::vector<Note> growth;         // If a limit was reached, what seems to have no end.

  // A fault of the model, or the reason why it has no exact graph, with a shortest run that comes to it.
  std::optional<Diagnostic> error;
  std::vector<Record> run_to_error;
  bool last_step_fails = false;  // Then its record may lack the values.
};

Survey survey_of(Search& search);

}  // namespace nupi
