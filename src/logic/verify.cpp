#include "logic/verify.hpp"

namespace nupi {
namespace {

// Searches until all is decided. The graph is checked only when it has grown severalfold, so that those
// checks add little to the last one.
void search_for_verdicts(const Formulas& formulas, const MarkPlan& plan, Marking& marking, Search& search) {
  // So small a model is searched to its end in any case, which gives its whole size and all its deadlocks.
  constexpr StateId kSmall = 20'000;
  constexpr std::size_t kSmallBytes = std::size_t{2} << 20U;
  constexpr std::size_t kGrowth = 8;
  std::size_t next_check = 0;
  while (search.advance()) {
    const std::size_t size = search.expanded() + search.universe().bytes() / (kSmallBytes / kSmall);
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
