// What the commands that search a state graph share.
#pragma once

#include "progress.hpp"
#include "running.hpp"
#include "space/survey.hpp"

namespace nupi::cli {

struct SearchFlags {
  bool untimed = false;
  std::uint64_t max_states = UINT64_MAX;
  std::optional<std::uint64_t> memory;
  std::optional<double> seconds;
  std::uint64_t jobs = 1;
};

// All but --jobs.
void add_limit_flags(CommandLine& line, SearchFlags& flags);
void add_search_flags(CommandLine& line, SearchFlags& flags);
SearchOptions search_options(const SearchFlags& flags, Progress& progress);

// "80 states, 200 transitions, 1 deadlock"
std::string counts_text(const Survey& survey);
// The fields `states`, `transitions`, `deadlocks` and `complete`, and `limit` if one was reached.
Json counts_json(const Survey& survey);
// "it reached --max-time"
std::string_view cause_of(Cutoff cutoff);
// Says on standard error which limit stopped the search, if one did, and what keeps growing.
void report_cutoff(const Survey& survey, const Sources& sources);
// The survey's error, with the last steps of the run to it as notes.
Diagnostic error_with_run(const Survey& survey);

}  // namespace nupi::cli
