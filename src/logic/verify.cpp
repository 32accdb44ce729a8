#include "logic/verify.hpp"

namespace nupi {
namespace {

// The work that a search has done, in states. It counts the memory too, since states may be few and huge.
// The size of the tables depends a little on the threads' timing, and where a search stops must not. So it
// counts only while the levels are too narrow to share out, and again when it has become a burden.
class Effort {
 public:
  std::size_t of(const Search& search) {
    constexpr StateId kNarrow = 32;
    constexpr std::size_t kBurden = std::size_t{256} << 20U;
    constexpr std::size_t kBytesForAState = 100;
    const std::vector<StateId>& levels = search.levels();
    narrow_ &= levels.back() - levels[levels.size() - 2] < kNarrow;
    if (const std::size_t bytes = search.universe().bytes(); narrow_ || bytes > kBurden) bytes_ = bytes;
    return search.expanded() + bytes_ / kBytesForAState;
  }

 private:
  bool narrow_ = true;
  std::size_t bytes_ = 0;
};

// Searches until all is decided. The graph is checked only when it has grown severalfold, so that those
// checks add little to the last one.
void search_for_verdicts(const Formulas& formulas, const MarkPlan& plan, Marking& marking, Search& search) {
  // So small a model is searched to its end in any case, which gives its whole size and all its deadlocks.
  constexpr StateId kSmall = 20'000;
  constexpr std::size_t kGrowth = 8;
  Effort effort;
  std::size_t next_check = 0;
  while (search.advance()) {
    const std::size_t size = effort.of(search);
    if (size < kSmall) continue;
    const bool with_graph = plan.needs_graph() && size >= next_check;
    if (with_graph) {
      next_check = kGrowth * size;
      marking.forget();
    }
    const auto decided = [&](const Claim& claim) {
      return marking.truth(claim.formula, 0, with_graph).has_value();
    };
    if (std::ranges::all_of(formulas.claims, decided)) search.stop(Cutoff::Decided);
  }
  marking.forget();
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr auto kNames = std::to_array<std::string_view>({"holds", "fails", "unknown"});
  return kNames[static_cast<std::size_t>(verdict)];
}

Verification verify(const Formulas& formulas, bool untimed, const Limits& limits, SearchOptions options) {
  const MarkPlan plan(formulas);
  plan.configure(options);
  Universe universe(formulas.program, formulas.watches, untimed, limits);
  Search search(universe, std::move(options));
  Marking marking(formulas, plan, search);
  search_for_verdicts(formulas, plan, marking, search);

  Verification result{survey_of(search)};
  if (result.survey.error) return result;
  for (const Claim& claim : formulas.claims) {
    Finding& finding = result.findings.emplace_back(Finding{claim.name});
    const std::optional<bool> truth = marking.truth(claim.formula, 0);
    if (!truth) continue;
    finding.verdict = *truth ? Verdict::Holds : Verdict::Fails;
    for (const Premise& premise : claim.premises) {
      if (*truth && !finding.vacuity && marking.truth(premise.formula, 0) == false)
        finding.vacuity = premise.failure;
    }
    if (!*truth || has_run_to_show(formulas, claim.formula, true)) {
      Evidence evidence = find_evidence(formulas, plan, marking, search, claim.formula, *truth);
      if (!*truth || !finding.vacuity) finding.evidence = std::move(evidence);
    }
  }
  return result;
}

}  // namespace nupi
