#include <fmt/core.h>

#include "analysis/models.hpp"
#include "analysis/show.hpp"

namespace nupi::test {
namespace {

bool shows(const Model& model, std::string_view line) { return show(model).find(line) != std::string::npos; }

TEST_CASE("an import is sought beside the importer, then in the library, and is read once") {
  const Model model = model_of(R"(import "parts/base.pi" import "./parts/left.pi" import "bundled.pi")");
  CHECK(model.sources.size() == 4);
  CHECK(shows(model, "def Step = print<left>"));
  CHECK(shows(model, "def Bundled = print<library>"));
}

TEST_CASE("an import that cannot be had is the only error") {
  CHECK(only_diagnostic(R"(import "absent.pi" def Main = Absent)").code == "missing-import");
  CHECK(only_diagnostic(R"(import "parts" def Main = Absent)").code == "unreadable-file");
  CHECK(only_diagnostic(R"(import "base.pi")").message.ends_with(R"(did you mean "parts/base.pi"?)"));
}

TEST_CASE("an import cycle is named") {
  CHECK(only_diagnostic(R"(import "parts/one.pi")").message ==
        fmt::format("the imports form a cycle: {0}parts/one.pi -> {0}parts/two.pi -> {0}parts/one.pi",
                    kImports));
}

TEST_CASE("an override beats those in the files that it imports") {
  const std::string both = R"(import "parts/left.pi" import "parts/right.pi" )";
  CHECK(only_diagnostic(both).code == "override-conflict");
  CHECK(shows(model_of(both + "override def Step = print<mine>"), "def Step = print<mine>"));
  CHECK(only_diagnostic(R"(import "parts/base.pi" def Step = 0)").code == "duplicate-definition");
}

TEST_CASE("an added file overrides the main file, and a setting overrides both") {
  const std::string text = R"(import "parts/left.pi" override param N = 2 def Main = Step)";
  const Input with{"with.pi",
                   "override def Main = 0 override def Step = 0 override param N = 3 override fun f(y) = -y"};
  CHECK(show(model_of(text, {.with = {with}})) ==
        "param N = 3\n\nfun f(y) = -y\n\ndef Step = 0\ndef Main = 0\n");
  CHECK(
      shows(model_of(text, {.settings = {R"(N=[1, "a", b])"}, .with = {with}}), R"(param N = [1, "a", b])"));
  CHECK(only_diagnostic(text, {.with = {with, {"more.pi", "override def Main = 0"}}}).code ==
        "override-conflict");
}

TEST_CASE("a bad setting is an error") {
  const std::string text = "param HOPS = 1 def Main = 0";
  CHECK(only_diagnostic(text, {.settings = {"HOSP=2"}}).message.ends_with("did you mean 'HOPS'?"));
  CHECK(only_diagnostic(text, {.settings = {"HOPS"}}).code == "bad-setting");
  CHECK(only_diagnostic(text, {.settings = {"HOPS=1 2"}}).severity == Severity::Error);
  CHECK(only_diagnostic(text, {.settings = {"HOPS=99999999999999999999"}}).severity == Severity::Error);
  CHECK(only_diagnostic(text, {.settings = {"HOPS=HOPS+1"}}).code == "param-cycle");
}

TEST_CASE("a run needs a start with no parameters") {
  CHECK(only_diagnostic("", {}).code == "no-main");
  CHECK(only_diagnostic("def main = 0", {}).message.ends_with("did you mean 'main'?"));
  CHECK(only_diagnostic("def Main(x) = 0", {}).code == "main-has-parameters");
  CHECK(model_of("def Main = 0 def Other = 0", {.main = "Other"}).main == 1);
  CHECK(model_of("def Other = 0").main == kNone);
}

TEST_CASE("params come after those that they need") {
  const Model model = model_of("param A = f(1) param B = C fun f(x) = x + B param C = 1");
  CHECK(show(model).starts_with("param C = 1\nparam B = C\nparam A = f(1)\n"));
  CHECK(model.terms.exprs[model.params[1].value].target == 0);
}

TEST_CASE("a name is a variable, else a param, else public") {
  const Model model = model_of("param x = 1 param y = 2 def P = c(x) ; d<x, y, z, [z for z in z]>");
  const Terms& terms = model.terms;
  const Process& input = terms.processes[model.definitions[0].body];
  REQUIRE(input.kind == ProcessKind::Input);
  const auto sent = terms.ids(terms.processes[input.next].arguments);
  CHECK(terms.exprs[sent[0]].kind == ExprKind::Variable);
  CHECK(terms.exprs[sent[0]].target == terms.ids(input.binders)[0]);
  CHECK(terms.exprs[sent[1]].kind == ExprKind::Param);
  CHECK(terms.exprs[sent[2]].kind == ExprKind::Public);
  const auto comprehension = terms.ids(terms.exprs[sent[3]].operands);
  CHECK(terms.exprs[comprehension[0]].kind == ExprKind::Variable);
  CHECK(terms.exprs[comprehension[1]].kind == ExprKind::Public);
}

TEST_CASE("an error names its definition, its cycle or the nearest spelling") {
  const Diagnostic typo = only_diagnostic("def Worker = 0 def Main = Wroker");
  CHECK(typo.definition == "Main");
  CHECK(typo.message.ends_with("did you mean 'Worker'?"));
  CHECK(only_diagnostic("def A = B def B = a<> | C def C = A").message.ends_with("A -> B -> C -> A"));
}

TEST_CASE("long chains load and print without recursion") {
  constexpr int kLength = 100'000;
  std::string text = "def Main = ";
  for (int i = 0; i < kLength; ++i) text += fmt::format("c(x{0}).(new y) ![x{0} = y]", i);
  text += "D0\n";
  for (int i = 0; i < kLength; ++i) text += fmt::format("def D{} = D{}\n", i, i + 1);
  CHECK(only_diagnostic(text + fmt::format("def D{} = D0", kLength)).code == "unguarded-recursion");
  const Model model = model_of(text + fmt::format("def D{} = 0", kLength));
  CHECK(model_of(show(model)).terms.processes.size() == model.terms.processes.size());
}

}  // namespace
}  // namespace nupi::test
