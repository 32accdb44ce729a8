// A run that shows why a formula holds or fails.
#pragma once

#include "logic/marking.hpp"
#include "machine/report.hpp"
#include "space/walker.hpp"

namespace nupi {

struct Evidence {
  struct Remark {
    std::size_t after_steps = 0;
    std::string text;
  };

  std::vector<Record> steps;  // One of them may start a loop, which runs to the last.
  std::vector<Remark> remarks;
  Leftovers stuck;  // If the run ends in a deadlock.
};

// The formula must be known to have this truth at the start. A universal formula that holds, or an
// existential one that fails, has no run to show for it, and gets just a remark.
Evidence find_evidence(const Formulas& formulas, const MarkPlan& plan, Marking& marking, Search& search,
                       FormulaId id, bool truth);

// Whether a run could show that the formula has this truth.
bool has_run_to_show(const Formulas& formulas, FormulaId id, bool truth);

}  // namespace nupi
