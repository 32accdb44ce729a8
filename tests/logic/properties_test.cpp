// What single properties mean: atoms, fairness, vacuity, and infinite models.
#include "logic/verified.hpp"

namespace nupi::test {
namespace {

// "holds", "fails", "unknown", or else why it is vacuous.
std::string answer(const std::string& model, const std::string& formula, SearchOptions options = {}) {
  const Verification result = verified(model + "\nproperty p = " + formula, std::move(options));
  const Finding& finding = result.findings.at(0);
  return finding.vacuity.value_or(std::string(name_of(finding.verdict)));
}

TEST_CASE("count sees a choice as one process, with patterns too") {
  const std::string offer = "def A(i) = sum j in 1..2: c[j]<>.tau\n";
  CHECK(answer(offer + "def Main = A(1) | A(1) | A(2)", "count(A) = 3 and count(A(1)) = 2") == "holds");
  CHECK(answer(offer + "def Main = A(1) + A(2)", "count(A) = 1 and at A(1) and at A(2)") == "holds");
  CHECK(answer(offer + "def Main = (A(1) | A(2)) + tau", "count(A) = 2 and count(A(1)) = 1") == "holds");
  CHECK(answer(offer + "def Main = !A(1)", "not at A") == "holds");
}

TEST_CASE("an argument or a process that only a property looks at is kept") {
  CHECK(answer("def A(i) = tau.0\ndef Main = tau.A(1) + tau.A(2)",
               "EX (at A(1) and not at A(2)) and EX at A(2)") == "holds");
  CHECK(answer("idle def S(c) = c().S(c)\ndef Main = (new c)(S(c) | c<>)", "AG count(S) = 1") == "holds");
}

TEST_CASE("did and entered hold just after their step, and not on the repeats") {
  const std::string model = "def B(i) = 0\ndef Main = x[1]<ok> | x[1](_).B(2)";
  CHECK(answer(model, "not entered Main and AX (did x[_]<ok> and entered B(2) and not entered B(1))") ==
        "holds");
  CHECK(answer(model, "AX AX (done and not did x[1]<_> and not entered B)") == "holds");
  CHECK(answer("observe x\ndef Main = (new p) x[p]<p>", "AX did x[_]<_>") == "holds");
  CHECK(answer("def Main = (new p)(x[p]<> | x[p]().0)", "AG not did x[_]<>") == "holds");
}

TEST_CASE("a repeat is no step, so it makes no trace longer") {
  const Verification result =
      verified("observe a\ndef Main = a<>.tau.0 + a<>.0\nproperty p = AG not (done and not did a<>)");
  CHECK(result.findings.at(0).evidence->steps.size() == 1);
}

TEST_CASE("a quantifier that reaches over the arrow makes one constraint for each value") {
  const std::string model = "observe go\ndef P(i) = go[i]<>.P(i)\ndef Main = par i in 1..3: P(i)\n";
  const std::string all_move = "forall i in 1..3: AG AF did go[i]<>";
  CHECK(answer(model, all_move) == "fails");
  CHECK(answer(model + "fairness forall i in 1..3: can go[i]<> => did go[i]<>", all_move) == "holds");
  CHECK(answer(model + "fairness forall i in 1..2: true => did go[i]<>", all_move) == "fails");
  CHECK(answer(model + "fairness forall i in 0..1: forall j in 1..2: true => did go[i + j]<>", all_move) ==
        "holds");

  // Otherwise it is a part of one formula.
  CHECK(answer(model + "fairness forall i in 1..3: did go[i]<>", all_move) == "no path is fair");
  CHECK(answer(model + "fairness forall i in 2..3: did go[i]<> => did go[1]<>",
               "EG did go[2]<> or EX EG did go[2]<>") == "holds");
  CHECK(answer(model + "fairness forall i in 2..3: did go[i]<> => exists i in [1]: did go[i]<>",
               "EX EG did go[2]<>") == "holds");
}

TEST_CASE("properties see into a deep stack of processes, and among many timers") {
  const Verification result = verified(R"(
    idle def Link(x, y) = x().y<>
    def Chain(n, x) = if n = 0 then x().print<end> else (new y)(Link(x, y) | Chain(n - 1, y))
    def Sleeper(i) = after(i).woke<i>
    def Unseen(i) = after(i + 0.75).0
    def Guard = stop().0 + after(12.5).Sleeper(0.25)
    def Main = (new x)(after(25.5).x<> | Chain(6, x)) | Guard | Unseen(20) | Unseen(200)
      | par i in 1..115: Sleeper(i) | !woke(_).0
    property links = AG (count(Sleeper) > 90 -> count(Link) = 6)
    property order = AG (did woke<4> -> count(Sleeper) = 111 and not at Sleeper(3) and at Sleeper(5))
    property early = AG not did woke<9>
    property guard = AG ((did woke<12> -> at Guard) and (did woke<13> -> not at Guard)))");
  CHECK(result.findings[0].verdict == Verdict::Holds);
  CHECK(result.findings[1].verdict == Verdict::Holds);
  CHECK(result.findings[2].evidence.value().steps.size() == 18);
  CHECK(result.findings[3].verdict == Verdict::Holds);
}

TEST_CASE("fairness cannot hide a deadlock") {
  const std::string model = "observe go\ndef Main = go<>.Main + tau.(new c) c()\nfairness did go<>";
  CHECK(answer(model, "AG AF did go<>") == "fails");
  CHECK(answer(model, "AG not deadlock") == "fails");
}

TEST_CASE("a property is vacuous if its trigger never comes where it looks") {
  const std::string model = "observe a, b, c\ndef Main = a<>.b<>.Main\ndef Unused = c<>.0";
  CHECK(answer(model, "AG (did a<> -> AX did b<>)") == "holds");
  CHECK(answer(model, "AG (did c<> -> false)") == "'did c<>' never holds");
  CHECK(answer(model, "AG (did c<> -> did a<> -> false)") == "'did c<>' never holds");
  CHECK(answer(model, "did a<> -> AF false") == "'did a<>' is false at the start");
  CHECK(answer(model, "AG (did a<> -> AX (did a<> -> false))") ==
        "'did a<>' never holds where the property looks for it");
  CHECK(answer(model, "forall i in 1..0: false") == "'[1..0]' is empty");
  CHECK(answer(model, "forall i in 1..2: forall j in 1..2: i != j -> EF did a<>") == "holds");
  CHECK(answer(model, "not EF not (did a<> -> can b<>)") == "holds");
  CHECK(answer(model, "AG (did c<> -> false) and false") == "fails");
}

TEST_CASE("a property is vacuous if it needs a fair path and there is none") {
  const std::string model = "observe a, b\ndef Main = a<>.Main + b<>.Spin\ndef Spin = tau.Spin\n";
  CHECK(answer(model + "fairness did b<>", "AF false") == "no path is fair");
  CHECK(answer(model + "fairness did b<>", "not EG true") == "no path is fair");
  CHECK(answer(model + "fairness did b<>", "EG true or AG EF at Spin") == "holds");
  CHECK(answer(model + "fairness did a<>", "AF did a<>") == "holds");
  CHECK(answer(model + "fairness did a<>", "AG (did b<> -> AF did a<>)") ==
        "no fair path starts where the property needs one");
}

TEST_CASE("an infinite model gets the verdicts that its explored part decides") {
  const std::string model =
      "def C(n) = tau.C(n + 1) + [n = 5] tau.Spin\ndef Spin = tau.Spin\ndef Main = C(0)";
  CHECK(answer(model, "AG not at C(7)") == "fails");
  CHECK(answer(model, "EF at C(30000)") == "holds");
  CHECK(answer(model, "AF at C(7)") == "fails");
  CHECK(answer(model, "AF at C(3)") == "holds");
  CHECK(answer(model, "AG not deadlock", {.max_states = 50}) == "unknown");
  CHECK(answer(model, "EF deadlock", {.max_states = 50}) == "unknown");
  CHECK(answer(model, "EG at C", {.max_states = 50}) == "unknown");
}

}  // namespace
}  // namespace nupi::test
