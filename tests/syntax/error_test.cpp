#include <algorithm>
#include <random>

#include "shape.hpp"
#include "support/catch.hpp"

namespace nupi::test {
namespace {

using namespace std::string_literals;

struct Slip {
  std::string text;
  const char* place;
  const char* says;
};

void check(std::initializer_list<Slip> slips) {
  for (const Slip& slip : slips) {
    const Parsed parsed(slip.text);
    INFO(slip.text);
    CHECK(parsed.diagnostics.size() == 1);
    CHECK_THAT(parsed.report(),
               Catch::StartsWith("model.pi:"s + slip.place + ": error:") && Catch::Contains(slip.says));
  }
}

TEST_CASE("an error says what was expected and what was found") {
  check({{"def A = x<1> y<2>", "1:14", "expected '.', ';', '+', '|' or the next declaration, found 'y'"},
         {"def A = x().\n\n  idle def B = 0", "1:13", "expected a process, found the next declaration"},
         {"param N =\nparam M = 1", "1:10", "expected a value, found the next declaration"},
         {"def A = (a<> |\n b<>\ndef B = 0", "2:5", "model.pi:1:9: note: this '(' is still open"},
         {"def A = x<a,b.P", "1:14", "model.pi:1:10: note: this '<' is still open"},
         {"def A = x⟨a", "1:12", "this '⟨' is still open"},
         {"def A = 0)", "1:10", "no bracket is open"},
         {"def A = x[1] | B", "1:14", "'(' for an input or '<' for an output"},
         {"def A = x(1).P", "1:11", "this is an input on 'x'"},
         {"def A = [a < b]P", "1:9", "write 'if condition then P'"},
         {"def A = if c then P ; Q else R", "1:25", "in brackets"},
         {"def A = draw x ~ gauss(0, 1)", "1:18", "normal(mean, sd)"},
         {"def A = draw x ~ normal(0)", "1:24", "takes 2 arguments, not 1"},
         {"param P = a < b < c", "1:17", "do not chain"},
         {"param P = if a then 1", "1:22", "expected 'else'"},
         {"override observe x", "1:9", "'def', 'param' or 'fun'"},
         {"property p = X[a U b]", "1:14", "'E[f U g]'"}});
}

TEST_CASE("a reserved word is no name") {
  check({{"def tau = 0", "1:5", "'tau' is a reserved word"},
         {"def A = tau<1>", "1:12", "'tau' is a reserved word"},
         {"def A = x(tau).0", "1:11", "'tau' is a reserved word"},
         {"def A = x(now).0", "1:11", "'now' is a reserved word"},
         {"def A = (new tau) 0", "1:14", "'tau' is a reserved word"},
         {"def A = in(x).0", "1:9", "'in' is a reserved word"},
         {"def A = x<sum>", "1:11", "'sum' is a reserved word"},
         {"def A = draw<1>", "1:13", "'draw' is a reserved word"},
         {"def A(τ1) = 0", "1:7", "cannot start with 'ν' or 'τ'"}});
}

TEST_CASE("habits from other languages are named") {
  check({{"def A = [a == b]P", "1:12", "equality is written '='"},
         {"param P = a && b", "1:13", "write 'and'"},
         {"def A = P || Q", "1:11", "write '|'"},
         {"param P = !a", "1:11", "'not'"},
         {"def A = x<a = b>", "1:13", "a comparison needs brackets"},
         {"def A = x<a > b>", "1:15", "a comparison needs brackets"},
         {"def A = x<a >= 1>", "1:14", "a comparison needs brackets"},
         {"def A = P.Q", "1:10", "'P ; ...' to go on after a call"},
         {"def A = (P | Q).R", "1:16", "write 'P ; Q'"},
         {"def A = W(n + 1).R", "1:11", "'Call(a) ; P'"},
         {"def A = (new x).P", "1:16", "write '(new x) P'"},
         {"def A = x!a", "1:11", "as in 'x!(a)'"},
         {"Main = 0", "1:1", "'def Main = ...'"},
         {"def A = 0\nB(x, y) = 0", "2:1", "'def B = ...'"},
         {"param N = 1;", "1:12", "needs no ';'"},
         {"def A = 0;\ndef B = 0", "1:11", "needs no ';'"},
         {"# comment", "1:1", "starts with '//'"}});
}

TEST_CASE("a fault in a token names its cause") {
  check({{"def A = 发送（a）", "1:11", "write the ASCII '('"},
         {"def A = x<a，b>", "1:12", "write the ASCII ','"},
         {"def A = x<“a”>", "1:11", "write the ASCII '\"'"},
         {"def A = x〈a〉", "1:10", "write the ASCII '<'"},
         {"param P = 1 − 2", "1:13", "write the ASCII '-'"},
         {"param P = １", "1:11", "write the ASCII '1'"},
         {"def\u00A0A = 0", "1:4", "no-break space (U+00A0)"},
         {"def A =\u30000", "1:8", "space (U+3000)"},
         {"def A\u200B = 0", "1:6", "invisible character here (U+200B)"},
         {"def A = x<🙂>", "1:11", "not a letter"},
         {"\xFF\xFE"
          "d\0e\0f\0"s,
          "1:1", "UTF-16"},
         {"\0d\0e\0f"s, "1:1", "UTF-16"},
         {"def A = 0 // caf\xE9\n", "1:17", "0xE9 is not valid UTF-8"},
         {"def A = 0\0def"s, "1:10", "NUL"},
         {"def A = 0\n/* def B = (", "2:1", "never closed"},
         {"param P = 1 /* def B = (", "1:13", "never closed"},
         {"def A = x<\"a>\ndef B = 0", "1:11", "not closed"},
         {R"(import "lib\agent.pi")", "1:12", "is not an escape"},
         {"param P = 9223372036854775808", "1:11", "does not fit"},
         {"param P = 1 - 9223372036854775808", "1:15", "does not fit"},
         {"param P = 1e999", "1:11", "does not fit"}});
}

TEST_CASE("one pass finds a fault in each declaration, and keeps their names") {
  const Parsed parsed(
      "def A(x) = x<1 2> // def X = (\ndef B = 0\nidle def C = (\nfun f(x) = \"def Y\" x\nparam N = 1");
  REQUIRE(parsed.diagnostics.size() == 3);
  CHECK(parsed.diagnostics[0].definition == "A");
  CHECK(parsed.diagnostics[2].definition == "f");
  const auto& definitions = parsed.declarations.definitions;
  REQUIRE(definitions.size() == 3);
  CHECK((definitions[0].body == kNone && definitions[0].parameters.size == 1));
  CHECK(definitions[1].body != kNone);
  CHECK(definitions[2].idle);
  CHECK(parsed.expr(parsed.declarations.params.at(0).value) == "1");
  CHECK(Parsed(repeat("def A = )\n", 1000)).diagnostics.back().code == "too-many-errors");
}

TEST_CASE("a lone expression has no tail") {
  Sources sources;
  Terms terms;
  Diagnostics diagnostics;
  CHECK(parse_expression(sources, sources.add("-D", " [1, 2] "), terms, diagnostics) != kNone);
  CHECK(parse_formula(sources, sources.add("--ctl", "AG at A"), terms, diagnostics) != kNone);
  CHECK(diagnostics.empty());
  for (const char* text : {"", "1 2", "1 param N = 2", "AG at A"}) {
    CHECK(parse_expression(sources, sources.add("-D", text), terms, diagnostics) == kNone);
  }
  CHECK(diagnostics.size() == 4);
}

TEST_CASE("a damaged model either parses whole or gets a located error") {
  const std::string model =
      "param N = 2 fun f(x) = [y * 2 for y in 1..x if y != 1] observe o chan c @ 0.5\n"
      "idle def A(i) = c[i](x, _).(νr) if x > 1 then o<\"é\">.B else (tau@1.A(i) + after(1)) ; !r⟨⟩\n"
      "property p = forall i in 1..N: A[at A(i) U did c[_]<1, _>] measure m = mean(t in o<t>) /* end */";
  const unsigned seed = GENERATE(1U, 2U);
  std::mt19937 random(seed);
  for (int round = 0; round < 2000; ++round) {
    std::string text = model;
    text.replace(random() % text.size(), random() % 4, model.substr(random() % model.size(), random() % 6));
    const Parsed parsed(text);
    INFO(text);
    const bool whole = std::ranges::count(parsed.declarations.definitions, kNone, &Definition::body) == 0;
    REQUIRE((parsed.diagnostics.empty() ? whole : parsed.report().starts_with("model.pi:")));
  }
}

}  // namespace
}  // namespace nupi::test
