#include "analysis/models.hpp"
#include "analysis/show.hpp"
#include "syntax/walk.hpp"

namespace nupi::test {
namespace {

constexpr const char* kModel = "param N = 2 def B = 0 def A(i, s) = x[i]<i, done>.y(v).A(v, s)\n";

std::vector<ExprKind> kinds_in(const Model& model, ExprId root) {
  std::vector<ExprKind> kinds;
  walk_expr(model.terms, root, [&](ExprId id) { kinds.push_back(model.terms.exprs[id].kind); });
  return kinds;
}

TEST_CASE("formulas and measures print as they were written, and load again") {
  const std::string declaration = GENERATE(
      "property p = AG not (at A(0, _) and at B) or EX AX EF AF EG deadlock",
      "property p = (done -> deadlock) -> AG count(A) <= 1 -> E[can y(_) U A[true U entered B]]",
      "property p = (forall i in 1..N: exists s in [done]: s != done -> did x[_]<i, s>) and can x[1]<_, _>",
      "fairness entered A(_, done) => did x[N - 1]<_, _>", "fairness done",
      "fairness forall i in 1..N: can x[i]<_, _> => did x[i]<_, _>",
      "measure m = events(x[_]<1, _>) / events(entered A) + mean(t in x[_]<t, _>) * steps - now",
      "measure m = if ever(at B) then first_time(did x[1]<_, _>) else time_average(count(A(1, _)))",
      "measure m = max([sum(t in x[i]<t, _>) + min(t in x[t]<_, _>) for i in 1..N])");
  const Model model = model_of(kModel + declaration);
  CHECK_THAT(show(model), Catch::EndsWith("\n" + declaration + "\n"));
  CHECK(show(model_of(show(model, Notation::Unicode))) == show(model));
}

TEST_CASE("done is an atom where a condition stands, and a name elsewhere") {
  using enum ExprKind;
  const Model model =
      model_of(std::string(kModel) +
               "property p = done and did x[_]<N, done> property q = forall s in [done]: s = done");
  CHECK(kinds_in(model, model.properties.at(0).formula) ==
        std::vector{Chain, Done, Did, Index, Public, Wildcard, Param, Public});
  CHECK(kinds_in(model, model.properties.at(1).formula) ==
        std::vector{ForAll, List, Public, Chain, Variable, Public});
}

TEST_CASE("formulas and measures can come with the options") {
  const Model model =
      model_of(kModel, {.needs_main = false, .formulas = {"at A"}, .measures = {"steps > N"}});
  CHECK((model.properties.empty() && model.measures.empty()));
  CHECK(model.terms.symbols[model.extra_properties.at(0).name] == "at A");
  CHECK(model.terms.exprs[model.extra_properties[0].formula].target == 1);
  CHECK(kinds_in(model, model.extra_measures.at(0).value) ==
        std::vector{ExprKind::Chain, ExprKind::Steps, ExprKind::Param});
  CHECK(only_diagnostic(kModel, {.needs_main = false, .formulas = {"AG (at A"}}).code == "syntax");
  CHECK_THAT(only_diagnostic(kModel, {.needs_main = false, .formulas = {"AG not deadlok"}}).message,
             Catch::Contains("did you mean 'deadlock'?"));
}

TEST_CASE("a formula may ask about what only an overridden body did") {
  const Model model = model_of("def A = reply<> override def A = 0 property p = AF did reply<>");
  CHECK(model.properties.size() == 1);
}

}  // namespace
}  // namespace nupi::test
