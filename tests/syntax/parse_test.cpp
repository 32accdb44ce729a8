#include "shape.hpp"
#include "support/catch.hpp"

namespace nupi::test {
namespace {

struct Example {
  const char* text;
  const char* shape;
};

void check(std::string (*shape)(const std::string&), std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    INFO(example.text);
    CHECK(shape(example.text) == example.shape);
  }
}

TEST_CASE("each form of process has its node") {
  check(process_shape,
        {{"x(a, _).y<a, 1>", "(in x $a $_ (out y a 1 0))"},
         {"x[i][1](a)", "(in (index (index x i) 1) $a 0)"},
         {"x[i]<>.0", "(out (index x i) 0)"},
         {"Name(a).P", "(in Name $a P)"},
         {"Name(a + 1, f(b))", "(call Name {a + 1} (apply f b))"},
         {"tau.tau@0.1.0", "(tau (tau 0.1r 0))"},
         {"tau@r.tau@(2 * r).tau@1.e<>", "(tau r (tau {2 * r} (tau 1 (out e 0))))"},
         {"after(1e-3).P", "(after 0.001r P)"},
         {"draw x ~ uniform_int(1, 6).P", "(draw1 $x 1 6 P)"},
         {"(new x @ r / 2, y) P", "(new $x $y {r / 2} P)"},
         {"[a = b][a != c]!P", "(match {a = b} (match {a != c} (! P)))"},
         {"let x = let y = 1 in y in P", "(let (let $y 1 y) $x P)"},
         {"par i in 0..N-1: sum j in xs: P", "(par (range 0 {N - 1}) $i (sum xs $j P))"},
         {"x<(a > b), -1, if a > b then a else b>", "(out x {a > b} (neg 1) (if {a > b} a b) 0)"},
         {"done<>.count(test).at<idle>", "(out done (in count $test (out at idle 0)))"},
         {"newer<>.tau'<x''>.iff()./* c */0 // d", "(out newer (out tau' x'' (in iff 0)))"}});
}

TEST_CASE("other spellings give the same tree") {
  for (const char* text : {"(νx)P", "νx.P", "ν x. P", "new x.P", "new x in P", "(new x in P)", "(new x.P)"}) {
    CHECK(process_shape(text) == "(new $x P)");
  }
  check(process_shape, {{"(νx, y)τ.x⟨a⟩", "(new $x $y (tau (out x a 0)))"},
                        {"a'().'x<a'>.x!(a, 1).x?(b)", "(in a' (out x a' (out x a 1 (in x $b 0))))"},
                        {"[x ≠ a]!x!(a)", "(match {x != a} (! (out x a 0)))"},
                        {"let x := 1 in 发送<данные, x₁, aν>", "(let 1 $x (out 发送 данные x₁ aν 0))"},
                        {"cafe\u0301<caf\u00E9>", "(out caf\u00E9 caf\u00E9 0)"}});
}

TEST_CASE("each form covers one form") {
  check(process_shape,
        {{"A | B + C ; D | E", "(| A (+ B (; C D)) E)"},
         {"(new c) P | Q", "(| (new $c P) Q)"},
         {"[x = y]P + Q", "(+ (match {x = y} P) Q)"},
         {"a<> + b<>.(P | Q)", "(+ (out a 0) (out b (| P Q)))"},
         {"if a then if b then P else Q", "(if a (if b P Q) 0)"},
         {"if a then if b then P else Q else R", "(if a (if b P Q) R)"},
         {"if a then (if b then P) else Q", "(if a (if b P 0) Q)"},
         {"if a then x<> else if b then y().P else z<>.Q", "(if a (out x 0) (if b (in y P) (out z Q)))"}});
}

TEST_CASE("only prefixes, new and let reach over a semicolon") {
  check(process_shape,
        {{"c(x).W(x) ; p<x>", "(in c $x (; (call W x) (out p x 0)))"},
         {"c?(x) ; P", "(in c $x (; 0 P))"},
         {"(new x) let y = 1 in A ; B ; C", "(new $x (let 1 $y (; A (; B C))))"},
         {"(a<>.A) ; B", "(; (out a A) B)"},
         {"!c(x).W ; P", "(; (! (in c $x W)) P)"},
         {"a<>.[x = y]b<> ; c<>.P ; Q", "(out a (; (match {x = y} (out b 0)) (out c (; P Q))))"},
         {"if c then A else b<>.B ; C", "(; (if c A (out b B)) C)"},
         {"if c then A ; C", "(; (if c A 0) C)"},
         {"par i in xs: a<>.P ; Q", "(; (par xs $i (out a P)) Q)"},
         {"!(c(x).W ; P)", "(! (in c $x (; W P)))"}});
}

TEST_CASE("operators on values have their precedence") {
  check(value_shape, {{"a or b and not c = d ++ e + f * -g[0]",
                       "{a or {b and (not {c = {d ++ {e + {f * (neg (index g 0))}}}})}}"},
                      {"a - b + c div d % e / f", "{a - b + {c div d % e / f}}"},
                      {"(a <= b) != (c >= d)", "{{a <= b} != {c >= d}}"},
                      {"if a then 1 else if b then 2 else 3 + 4", "(if a 1 b 2 {3 + 4})"},
                      {"[x * 2 for x in 1..N if x != 3]", "(for $x {x * 2} (range 1 N) {x != 3})"},
                      {"sum([0..N]) + len([[], [1, 2.5]])",
                       "{(apply sum (range 0 N)) + (apply len (list (list) (list 1 2.5r)))}"},
                      {"[-9223372036854775808, 9223372036854775807, 010, 2E+3]",
                       "(list -9223372036854775808 9223372036854775807 10 2000r)"},
                      {R"([true, false, now, "a\"b\\ // c\n"])", "(list true false (now) \"a\"b\\ // c\n\")"},
                      {"count(AG) + mean(at)", "{(apply count AG) + (apply mean at)}"}});
}

TEST_CASE("formulas and measures have their forms") {
  check(formula_shape,
        {{"AG not at A(0, _) and EF a or b -> c -> d",
          "(-> {{(AG (not (at A 0 _))) and (EF a)} or b} (-> c d))"},
         {"AG count(A) <= 1", "(AG {(count (at A)) <= 1})"},
         {"E[at A U A[0] = 1] and A[true U done]", "{(EU (at A) {(index A 0) = 1}) and (AU true done)}"},
         {"forall i in 1..N: entered A(i) -> AF did x[_]<i>",
          "(forall $i (range 1 N) (-> (entered A i) (AF (did (index x _) i))))"},
         {"can x<AG, count(1)>->can at(_)", "(-> (can-send x AG (apply count 1)) (can-receive at _))"},
         {"events(x<1>) + events(entered A)", "{(events (did x 1)) + (events (entered A))}"},
         {"max(max(t in x<t>), sum(xs), sum(t in x<t>))",
          "(apply max (max $t (did x t)) (apply sum xs) (sum $t (did x t)))"},
         {"time_average(count(A(1))) / first_time(ever(at B))",
          "{(time_average (count (at A 1))) / (first_time (ever (at B)))}"}});
}

TEST_CASE("declarations need no terminator, and their words are not reserved") {
  const Parsed parsed(
      "\xEF\xBB\xBFimport \"a.pi\" def A = B\r\nparam N = idle\rdef C := 0 observe a, param\nfun f = x\n"
      "idle def D(a, _) = fun\noverride idle def E = 0 override fun g(x) = x chan c @ 0.3 / N\n"
      "property p = done\nfairness a => b fairness c measure m = steps");
  REQUIRE(parsed.report().empty());
  const Declarations& found = parsed.declarations;
  REQUIRE(found.definitions.size() == 4);
  CHECK(found.imports.at(0).path == "a.pi");
  CHECK(parsed.expr(found.params.at(0).value) == "idle");
  CHECK_FALSE(found.definitions[1].idle);
  CHECK((found.definitions[2].idle && found.definitions[2].parameters.size == 2));
  CHECK((found.definitions[3].idle && found.definitions[3].overrides));
  CHECK(found.observed.size() == 2);
  CHECK(found.functions.at(1).overrides);
  CHECK(parsed.expr(found.rated_channels.at(0).rate) == "{0.3r / N}");
  CHECK(parsed.sources.text(found.properties.at(0).span) == "p");
  CHECK(parsed.expr(found.fairness.at(0).condition) == "a");
  CHECK(found.fairness.at(1).condition == kNone);
  CHECK(parsed.expr(found.measures.at(0).value) == "steps");
}

TEST_CASE("a span covers its term and no space") {
  const Parsed parsed("def A = x ( a ) /* c */ . (y[1] <a + 1 > ) // d");
  const Process& input = parsed.terms.processes[parsed.declarations.definitions.at(0).body];
  const Process& output = parsed.terms.processes[input.next];
  CHECK(parsed.sources.text(input.span) == "x ( a )");
  CHECK(parsed.sources.text(parsed.terms.exprs[input.subject].span) == "x");
  CHECK(parsed.sources.text(output.span) == "y[1] <a + 1 >");
  CHECK(parsed.sources.text(parsed.terms.exprs[parsed.terms.ids(output.arguments)[0]].span) == "a + 1");
  CHECK((output.bracketed && !input.bracketed));
}

}  // namespace
}  // namespace nupi::test
