// The result of one run.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "experiment/reading.hpp"

namespace nupi {

// The first four are those of the machine's End.
enum class Ending : std::uint8_t { Done, Deadlock, Steps, Time, Stop, Error };
inline constexpr auto kEndingNames =
    std::to_array<std::string_view>({"done", "deadlock", "steps", "time", "stop", "error"});

struct RunRecord {
  std::uint64_t task = 0;
  std::uint64_t seed = 0;
  Ending ending = Ending::Error;
  std::uint64_t steps = 0;
  double time = 0;
  std::vector<Reading> finals;   // For each measure.
  std::vector<Reading> samples;  // For each sample that the run lived to see, for each measure.
  std::string error;             // As it is shown to people.

  // Whether its final values hold for all later times.
  [[nodiscard]] bool settled() const { return ending <= Ending::Deadlock; }
  bool operator==(const RunRecord&) const = default;
};

}  // namespace nupi
