// What came of one scenario test.
#pragma once

#include "stepper/record.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

enum class TestVerdict : std::uint8_t {
  Passed,   // Under every schedule.
  Sampled,  // In each of some random runs, since the schedules could not all be tried.
  Failed,
  Error,  // The model's code failed.
  Unknown,
};

// The first point at which a run left the scenario.
struct Departure {
  struct Event {
    double time = 0;
    std::string text;
    bool internal = false;  // A message between two of the processes under test.
  };

  Span step;
  std::string expected;
  std::string came;
  std::vector<Event> story;   // Messages and changes of state, up to there.
  std::vector<Note> waiting;  // If something failed to happen: what the processes wait for instead.
};

struct TestResult {
  TestVerdict verdict = TestVerdict::Unknown;
  std::uint64_t states = 0;
  std::uint64_t runs = 0;  // Random ones, with any that failed.
  std::string limit;       // Why not every schedule was tried.
  bool interrupted = false;
  std::optional<Departure> departure;
  std::optional<Diagnostic> error;
  std::vector<Record> trace;  // To the departure or the error.
};

}  // namespace nupi
