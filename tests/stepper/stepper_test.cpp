#include "stepper/network.hpp"
#include "stepper/sequence_diagram.hpp"
#include "stepper/sessions.hpp"
#include "stepper/why.hpp"

namespace nupi::test {
namespace {

using Catch::Matchers::Contains;

std::set<std::string> agents_of(const std::string& model) {
  const Stepper stepper = stepper_for(model);
  std::set<std::string> names;
  for (const Network::Node& node : network_of(*stepper.scene()).nodes) names.insert(node.tag.agent->name);
  return names;
}

std::string why_text(const Stepper& stepper, const std::string& words) {
  const auto scene = stepper.scene();
  std::string text;
  for (const Scene::Process& process : scene->processes()) {
    if (Filter(stepper.model(), words).passes(*scene, process)) text += joined(why(*scene, process));
  }
  return text;
}

TEST_CASE("the state is a term, with the time that timers have left") {
  Stepper stepper = stepper_for(
      "idle def Cell(c, v) = c<v>.Cell(c, v)\n"
      "def Main = (new c @ 2) (Cell(c, 7) | (after(3).c(x).0 | after(1)) ; print<c>)");
  take_number(stepper, 1);
  CHECK(state_of(stepper) ==
        "(new c_1 @ 2) (\n"
        "  Cell(c_1, 7)\n"
        "| (\n"
        "    after(2).c_1(x).0  // Main\n"
        "  ) ; print<c_1>  // Main\n"
        ")\n");
}

TEST_CASE("a private name is never spelt as a public one") {
  CHECK_THAT(state_of(stepper_for("def Main = (new a) a<a_1>.tau")), Contains("a_1'<a_1>"));
}

TEST_CASE("a process keeps its arguments in its name after it has dropped them") {
  Stepper stepper = stepper_for("def Client(id) = print<id>.tau.0\n def Main = Client(4)");
  take_number(stepper, 1);
  CHECK(enabled(stepper) == Texts{"Client(4) takes a silent step"});
}

TEST_CASE("the agents are the outermost calls that do not only set up others") {
  const std::string parts = "def P(i, k) = p[i]().0\n def Agent(i) = P(i, 1) | P(i, 2)\n";
  const std::set<std::string> both{"Agent(1)", "Agent(2)"};
  CHECK(agents_of(parts + "def Main = Agent(1) | Agent(2)") == both);
  CHECK(agents_of(parts + "def Team(n) = par i in 1..n: Agent(i)\n def Main = Team(2)") == both);
  CHECK(agents_of(parts + "def Ring(n) = if n > 0 then (Agent(n) | Ring(n - 1))\n def Main = Ring(2)") ==
        both);
}

TEST_CASE("a filter picks by definition, channel or argument") {
  const Stepper stepper =
      stepper_for("def A(i) = a[i]().0\n def B(i) = b<i>\n def Main = par i in 1..12: (A(i) | B(i))");
  const auto count = [&](const std::string& words) {
    return network_of(*stepper.scene(), Filter(stepper.model(), words)).nodes.size();
  };
  CHECK(count("A") == 12);
  CHECK(count("1") == 2);
  CHECK(count("A(1)") == 1);
  CHECK(count("a[ 2 ]") == 1);
  CHECK(count("b 12") == 1);
  CHECK(count("chan=A") == 0);
  CHECK_THROWS_AS(count("Nobody"), Refusal);
}

TEST_CASE("why names those who could give what is needed") {
  const Stepper stepper = stepper_for(
      "def Needy = c(x).0\n def Late = go().Giver\n def Giver = c<1>\n def Wrong = c<1, 2>\n def Other = "
      "d().0\n"
      "def Main = Needy | Late | Wrong | Other");
  CHECK(why_text(stepper, "Needy") ==
        "Needy (m.pi:1)\n"
        "  c(x) needs someone to send 1 value on c\n"
        "    Wrong (m.pi:4) offers to send there, but with 2 values\n"
        "    Late may come to c<1> (m.pi:3)\n");
  CHECK_THAT(why_text(stepper, "Other"), Contains("no other process"));
}

TEST_CASE("why follows arguments through calls") {
  const Stepper stepper = stepper_for(
      "def Needy = c[1]().0\n def Think(i) = go().Eat(i + 1)\n def Eat(j) = c[j % 3]<>.Think(j - 1)\n"
      "def Main = Needy | par i in 0..2: Think(i)");
  CHECK(why_text(stepper, "Needy") ==
        "Needy (m.pi:1)\n"
        "  c[1]() needs someone to send a signal on c[1]\n"
        "    Think(0) may come to c[j % 3]<> (m.pi:3)\n");
}

TEST_CASE("a draw gives the value that is chosen, if it can") {
  Stepper stepper =
      stepper_for("def Main = (new a) draw x ~ one_of([[1, a], \"b\"]).draw y ~ uniform(0, 1).print<x, y>");
  CHECK_THROWS_AS(take_number(stepper, 1, "3"), Refusal);
  take_number(stepper, 1, "[1, a#1]");
  CHECK_THROWS_AS(take_number(stepper, 1, "1.5"), Refusal);
  take_number(stepper, 1, "0.25");
  CHECK_THROWS_AS(take_number(stepper, 1, "1"), Refusal);
  CHECK(enabled(stepper) == Texts{"Main prints [1, a#1], 0.25"});
}

TEST_CASE("time passes up to the next timer, and only when nothing is instant") {
  Stepper stepper = stepper_for("def Main = tau.after(5).print<now>");
  CHECK_THROWS_AS(stepper.wait(Time::decimal(1)), Refusal);
  take_number(stepper, 1);
  stepper.wait(Time::decimal(1.5));
  CHECK_THAT(state_of(stepper), Contains("after(3.5)"));
  stepper.wait(Time::decimal(9));
  CHECK(stepper.machine().now() == 5);
  stepper.seek_step(1);
  CHECK(stepper.machine().now() == 0);
}

TEST_CASE("an added process may use private names, and can be undone and replayed") {
  const std::string model = "def Main = tau.(new r) r(x).print<x>";
  Stepper stepper = stepper_for(model);
  take_number(stepper, 1);
  CHECK_THROWS_AS(stepper.add("r#2<1>"), Refusal);
  CHECK_THROWS_AS(stepper.add("r#1<1"), ModelError);
  CHECK_THROWS_AS(stepper.add("0 def Other = 0"), Refusal);
  stepper.add("r#1<0>");
  stepper.seek(1);
  stepper.add("after(1).r_1<\"r#1\">");
  stepper.run({});
  CHECK(stepper.world().output == std::deque<std::string>{"r#1"});
  CHECK(trace_of(replayed(stepper, model)) == trace_of(stepper));
}

TEST_CASE("a step that fails leaves the run as it was") {
  Stepper stepper = stepper_for("def Main = tau.(c<0> | c(x).print<1>.after(1 div x))");
  CHECK_THROWS_AS(stepper.run({}), ModelError);
  CHECK(stepper.machine().steps() == 2);
  CHECK(enabled(stepper) == Texts{"Main prints 1"});
}

TEST_CASE("a run stops at a definition, a channel or a line") {
  const auto [place, steps] =
      GENERATE(table<std::string, std::uint64_t>({{"Count(3)", 6}, {"c[2]", 5}, {"c", 1}, {"3", 2}}));
  Stepper stepper =
      stepper_for("observe c\n def Count(n) = c[n]<>.\n tau.Count(n + 1)\n def Main = Count(0)");
  const std::vector breakpoints{Breakpoint(stepper.machine().program(), place)};
  CHECK(stepper.run({.steps = 100, .breakpoints = breakpoints}).breakpoint == breakpoints.data());
  CHECK(stepper.machine().steps() == steps);
}

TEST_CASE("a replay tells apart processes that look the same") {
  const std::string model =
      GENERATE("def W = c().0\n def Main = c<> | (W ; print<1>) | (W ; print<2>) | par i in 1..6: W",
               "def W = c().0\n def Main = c<> | W + print<1> | W + print<2>",
               "def W(d) = c().0 + after(d).print<now>\n def Main = c<> | W(1) | W(2)");
  for (std::size_t number = 1; number <= enabled(stepper_for(model)).size(); ++number) {
    Stepper stepper = stepper_for(model);
    take_number(stepper, number);
    CHECK(state_of(replayed(stepper, model)) == state_of(stepper));
  }
}

TEST_CASE("a trace fits a model whose lines have moved, and says where it parts from one that has changed") {
  Stepper stepper = stepper_for("param N = 1\n def Main = tau.(c<N> | c(x).tau)");
  stepper.run({});
  CHECK(replayed(stepper, "\n\nparam N = 1\n def Main = d().0 | tau.\n(c<N> | c(x).tau)").position() == 3);
  CHECK_THROWS_WITH(replayed(stepper, "param N = 2\n def Main = tau.(c<N> | c(x).tau)"), "2: it now sends 2");
  CHECK_THROWS_WITH(replayed(stepper, "param N = 1\n def Main = tau.(c<N> | c(x).0)"),
                    "3: the run has ended");
}

TEST_CASE("any position of a long run can be had again") {
  Stepper stepper = stepper_for("def Count(n) = tau.Count(n + 1)\n def Main = Count(0)");
  stepper.run({.steps = 1'000'000});
  for (const std::uint64_t position : {999'999, 3, 500'001, 500'000, 1'000'000, 0}) {
    stepper.seek(position);
    CHECK(stepper.scene()->who(stepper.scene()->processes().at(0).frame) ==
          "Count(" + std::to_string(position) + ")");
  }
}

TEST_CASE("a crowd that is too large to follow can still be run to its end") {
  Stepper stepper = stepper_for("def W = c<> + c().tau\n def Main = par i in 1..3000: W");
  CHECK(network_of(*stepper.scene()).nodes.size() < 10);
  stepper.run({});
  CHECK(replayed(stepper, "def W = c<> + c().tau\n def Main = par i in 1..3000: W").position() == 3000);
}

TEST_CASE("diagrams keep a model's text as text") {
  Stepper stepper = stepper_for("def A = c<\"<b>**;\">\n def B = c(x).print<1>\n def Main = A | B");
  stepper.run({});
  CHECK(sequence_diagram(stepper, DiagramLanguage::Mermaid) ==
        "sequenceDiagram\nparticipant P1 as A\nparticipant P2 as B\nparticipant P3 as environment\n"
        "P1->>P2: (1) c#60;#34;#60;b#62;*#42;#59;#34;#62;\nP2->>P3: (2) print#60;1#62;\n");
  CHECK_THAT(sequence_diagram(stepper, DiagramLanguage::PlantUml),
             Contains("P1 -> P2 : (1) c<U+003C><U+0022><U+003C>b>*<U+002A>;<U+0022>>\n"));
  CHECK_THAT(to_dot(network_of(*stepper_for("def A(x) = c<x>\n def Main = A(\"\\\"&\")").scene())),
             Contains(R"dot(p0 [label="A(\"\\\"&amp;\")")dot"));
}

}  // namespace
}  // namespace nupi::test
