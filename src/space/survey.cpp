#include "space/survey.hpp"

#include "space/reports.hpp"
#include "space/walker.hpp"

namespace nupi {

Survey survey_of(Search& search) {
  Survey survey{search.states(), search.transitions(), search.deadlocks(), search.complete(),
                search.cutoff()};
  if (search.universe().has_events) survey.transitions.reset();
  if (std::vector<StateId> failed = search.failed_states(); !failed.empty()) {
    std::ranges::sort(failed);
    survey.error = search.error()->diagnostic;
    if (failed.front() >= search.expanded()) return survey;
    try {
      Walker walker(search);
      walker.go_to_first(failed.front(),
                         [&](StateId state) { return std::ranges::binary_search(failed, state); });
      // The search knows no source names, so the real run's message is the better one.
      const std::size_t steps = walker.records.size();
      if (auto fault = walker.take_failing_step()) survey.error = std::move(fault);
      survey.last_step_fails = walker.records.size() > steps;
      survey.run_to_error = std::move(walker.records);
    } catch (const RunError&) {  // NOLINT(bugprone-empty-catch)
      // A watch failed on the way, and that is the error.
    }
  } else if (search.error()) {
    survey.limit = search.error()->diagnostic;
  } else if (!survey.complete && survey.cutoff != Cutoff::Decided) {
    try {
      survey.growth = what_grows(search);
    } catch (const std::bad_alloc&) {  // The counts matter more than the notes.
      survey.growth.clear();
    }
  }
  return survey;
}

}  // namespace nupi
