// Reads a series of plain counts without stopping the machine at each sample. Where there are about as many
// samples as reactions, the processor could not guess which comes next, and that costs more than either.
#pragma once

#include "experiment/measures.hpp"
#include "experiment/reading.hpp"
#include "machine/machine.hpp"

namespace nupi {

class CountSeries {
 public:
  explicit CountSeries(const Measures& measures);

  // Takes a burst of reactions, if every measure is a plain count, and appends the readings that it passed
  // over. The times are those of the samples to come. Returns how many it has read.
  std::size_t read_ahead(Machine& machine, std::uint64_t last_step, std::span<const Time> times,
                         std::vector<Reading>& readings);

 private:
  std::size_t place_reactions(std::span<const Time> times);

  std::vector<DefinitionId> heads_;  // One for each measure, or none.
  Burst burst_;
  std::vector<std::uint32_t> reactions_before_;  // For each sample.
};

}  // namespace nupi
