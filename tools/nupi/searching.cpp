#include "searching.hpp"

#include <fmt/core.h>

#include "analysis/report.hpp"
#include "console.hpp"

namespace nupi::cli {
namespace {

struct CutoffWords {
  std::string_view name;
  std::string_view cause;
};

// By Cutoff.
constexpr auto kCutoffs = std::to_array<CutoffWords>({
    {},
    {"states", "it would pass --max-states"},
    {"memory", "it reached the memory limit (--max-memory)"},
    {"time", "it reached --max-time"},
    {"interrupted", "it was interrupted"},
    {"unfolding", "one step reached a limit"},
    {},
});

const CutoffWords& words_for(const Survey& survey) {
  return kCutoffs[static_cast<std::size_t>(survey.cutoff)];
}

}  // namespace

std::string_view cause_of(Cutoff cutoff) { return kCutoffs[static_cast<std::size_t>(cutoff)].cause; }

void add_limit_flags(CommandLine& line, SearchFlags& flags) {
  line.flag("--untimed", flags.untimed, "Treat every timer and rated step as an instant one");
  line.count({"--max-states", "N", "Stop before the search holds more states"}, flags.max_states, {1});
  add_memory_flag(line, flags.memory);
  line.real({"--max-time", "SECONDS", "Stop after this long"}, flags.seconds, RealRange::Positive);
}

void add_search_flags(CommandLine& line, SearchFlags& flags) {
  add_limit_flags(line, flags);
  add_jobs_flag(line, flags.jobs);
}

SearchOptions search_options(const SearchFlags& flags, Progress& progress) {
  SearchOptions options{.jobs = static_cast<unsigned>(flags.jobs), .max_states = flags.max_states};
  if (flags.seconds) {
    constexpr double kCentury = 3e9;
    const std::chrono::duration<double> allowed(std::min(*flags.seconds, kCentury));
    options.deadline =
        std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::nanoseconds>(allowed);
  }
  options.interrupted = [] { catch_interrupt() = false; };
  options.progress = [&progress, calls = 0U](std::uint64_t states, std::uint64_t waiting,
                                             std::size_t bytes) mutable {
    // A deep, narrow graph has millions of levels.
    if (waiting < 64 && ++calls % 256 != 0) return;
    progress.update(fmt::format("{} states, {} to expand, {} MB", states, waiting, bytes >> 20U));
  };
  return options;
}

std::string counts_text(const Survey& survey) {
  return fmt::format("{}, {}{}", counted(survey.states, "state"),
                     survey.transitions ? counted(*survey.transitions, "transition") + ", " : "",
                     counted(survey.deadlocks, "deadlock"));
}

Json counts_json(const Survey& survey) {
  Json object;
  object.set("states", survey.states)
      .set("transitions", survey.transitions)
      .set("deadlocks", survey.deadlocks)
      .set("complete", survey.complete);
  if (!words_for(survey).name.empty()) object.set("limit", words_for(survey).name);
  return object;
}

void report_cutoff(const Survey& survey, const Sources& sources) {
  if (words_for(survey).cause.empty()) return;
  write_err(fmt::format("The search is not complete: {}.\n", words_for(survey).cause));
  if (survey.limit) print_diagnostics({*survey.limit}, sources);
  for (const Note& note : survey.growth)
    write_err(fmt::format("{}: note: {}\n", sources.place(note.span), note.message));
}

Diagnostic error_with_run(const Survey& survey) {
  constexpr std::size_t kMostShown = 12;
  Diagnostic diagnostic = survey.error.value_or(Diagnostic());
  const std::span<const Record> run = survey.run_to_error;
  if (run.empty()) return diagnostic;
  diagnostic.notes.push_back({fmt::format("a shortest run comes here in {}{}:", counted(run.size(), "step"),
                                          run.size() > kMostShown ? ", ending" : "")});
  for (const Record& record : run.last(std::min(run.size(), kMostShown))) {
    const std::string text = survey.last_step_fails && &record == &run.back()
                                 ? fmt::format("{} tries {}, and that step fails  ({})", record.actor.who,
                                               record.actor.prefix, places_of(record))
                                 : text_of(record);
    diagnostic.notes.push_back({fmt::format("{}. {}", record.step, text)});
  }
  return diagnostic;
}

}  // namespace nupi::cli
