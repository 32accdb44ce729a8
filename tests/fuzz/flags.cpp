// The text of a flag, as in "ctl AG not deadlock": --ctl, --measure, --stop, -D and --sweep.
#include "experiment/runner.hpp"
#include "experiment/sweep.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "syntax/print.hpp"

namespace nupi::fuzz {
namespace {

void print_formula_and_load_again(const Model& model) {
  const std::string text = print_expr(model.terms, model.extra_properties.at(0).formula);
  const auto again = load_checked(subject(), {.formulas = {text}});
  require(again != nullptr, "a printed formula loads: " + text);
  require(print_expr(again->terms, again->extra_properties.at(0).formula) == text,
          "a formula prints the same again: " + text);
}

// A quantifier is unrolled before the run, where no watchdog looks.
bool has_long_number(std::string_view text) {
  std::size_t digits = 0;
  return std::ranges::any_of(text, [&](char c) {
    digits = c >= '0' && c <= '9' ? digits + 1 : c == 'e' && digits > 0 ? 3 : 0;
    return digits > 2;
  });
}

void run_last_point(Experiment experiment, const Model& grid) {
  for (const Measure& measure : grid.measures)
    experiment.measures.push_back(grid.terms.symbols[measure.name]);
  RunRecord record;
  Runner(experiment, grid).run(experiment.points() - 1, small_limits(), record);
}

}  // namespace

bool read_flag(std::string_view text) {
  const std::string_view flag = take_until(text, ' ');
  const std::string value(text);
  if (value.find("import") != std::string::npos) return false;
  LoadOptions options{.all_warnings = true};
  Experiment experiment{.steps = 12, .sample = 1, .max_instant = 100};
  experiment.until = 5;
  try {
    if (flag == "ctl") options.formulas = {value};
    if (flag == "measure") options.with = {{"<--measure>", "measure " + value}};
    if (flag == "stop") options.measures = {experiment.stop.emplace(value)};
    if (flag == "D") options.settings = {value};
    if (flag == "sweep")
      options.settings = {list_setting(experiment.sweeps.emplace_back(parse_sweep(value)))};
    if (options.formulas.size() + options.with.size() + options.measures.size() + options.settings.size() ==
        0)
      return false;
    const auto model = load_checked(subject(), options);
    if (model == nullptr) return false;
    if (flag == "ctl") {
      print_formula_and_load_again(*model);
    } else if (!may_compute_long(*model) &&
               (!has_long_number(value) || value.find("..") == std::string::npos)) {
      run_last_point(experiment, *model);
    }
    return true;
  } catch (const ExperimentError&) {
    return false;
  }
}

Seeds flag_seeds() {
  return {
      "ctl AG not (at Client(1) and at Server(_)) -> EF done or deadlock",
      "ctl forall i in 1..N: A[count(Rest) <= 1 U exists j in [1, 2]: entered Job(j) and i != j]",
      "ctl E[can ask<1, _> U AX EX did state[_]<_, 0>] and AF EG (can slow(_) or false)",
      "ctl AG (let k = next(1) in if k > 0 then count(Client(k)) = 0 else len([x for x in 1..k]) ≠ 2)",
      "measure a = count(Client) + events(ask<_, _>) / max(steps, 1) - events(entered Job(_))",
      "measure b = mean(t in state[_]<_, t>) * sum(t in slow<t>) % max(i in state[i]<fast, _>)",
      "measure c = if ever(at Rest) then first_time(did slow<_>) else time_average(count(Rest) div 2)",
      "measure d = len([i for i in 1..N if at Client(i)]) > 0 and forall i in 1..2: can ask<i, _>",
      "stop now >= 1.5e0 or count(Rest(1)) = 1",
      "D N=3",
      R"(D mode=["a\n", -1.5, true, x[1]] ++ sort([2, abs(-1)]))",
      "sweep N=1,2,5",
      "sweep N=1..4",
      "sweep mode=0..1:0.25",
      "sweep mode=fast,\"a,b\",[1, 2],-1e3",
  };
}

}  // namespace nupi::fuzz
