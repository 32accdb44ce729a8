// Checks properties: searches as far as they need, and gives each a verdict with its evidence.
#pragma once

#include "logic/evidence.hpp"
#include "space/survey.hpp"

namespace nupi {

enum class Verdict : std::uint8_t { Holds, Fails, Unknown };

std::string_view name_of(Verdict verdict);

struct Finding {
  std::string name;
  Verdict verdict = Verdict::Unknown;
  std::optional<std::string> vacuity;  // Why it holds for nothing, if it does.
  std::optional<Evidence> evidence;    // For each failure, and for a success that a run can show.
};

struct Verification {
  Survey survey;
  std::vector<Finding> findings;  // None if the survey met an error.
};

// `options` gives the threads, the limits and the progress; the rest is set here. Throws RunError if the
// model fails before its first step.
Verification verify(const Formulas& formulas, bool untimed, const Limits& limits, SearchOptions options);

}  // namespace nupi
