#include "program/compile.hpp"
#include "stepper/recorder.hpp"
#include "support/catch.hpp"
#include "support/run.hpp"

namespace nupi::test {
namespace {

using Texts = std::vector<std::string>;

Machine started(const std::string& text, std::uint64_t seed = 1) {
  const auto model = std::make_shared<const Model>(load_model({"m.pi", text}));
  Machine machine(compile(model), seed);
  machine.start(model->main);
  return machine;
}

std::vector<std::string> sentences(Machine& machine, const std::vector<Move>& moves) {
  Narrator narrator;
  std::vector<std::string> texts;
  texts.reserve(moves.size());
  for (const Move& move : moves) texts.push_back(sentence_of(narrator.preview(machine, move)));
  return texts;
}

Texts listed(const std::string& model) {
  Machine machine = started(model);
  return sentences(machine, Moves(machine).all());
}

TEST_CASE("moves come in source order, then in the order of their values") {
  CHECK(listed("def A(i) = c<i>\n def B(j) = c(x).print<j>\n def Main = tau | B(2) | B(1) | A(10) | A(9)") ==
        Texts{"A(9) sends 9 to B(1) on c", "A(9) sends 9 to B(2) on c", "A(10) sends 10 to B(1) on c",
              "A(10) sends 10 to B(2) on c", "Main takes a silent step"});
}

TEST_CASE("only a name that is new to the receiver is extruded") {
  CHECK(listed("def Main = (new a, b) (c<[a, b]> | c(x).a<x>)") ==
        Texts{"Main sends [a#1, b#2] to Main on c, extruding the scope of b#2"});
}

TEST_CASE("time passes only when no instant step is enabled") {
  CHECK(listed("def Main = after(1) | tau@2 | print<1>") == Texts{"Main prints 1"});
  Machine machine = started("def Main = after(2) | after(1).print<now> | tau@0.25 | after(1)");
  const std::vector<Move> moves = Moves(machine).all();
  CHECK(sentences(machine, moves) == Texts{"Main ends its wait after(1)",
                                           "Main takes a silent step at rate 0.25",
                                           "Main ends its wait after(1)"});
  Machine other = machine;
  take(other, moves[1]);
  CHECK(other.now() == 0.5);
  take(machine, moves[0]);
  CHECK(sentences(machine, Moves(machine).all()) == Texts{"Main prints 1", "Main ends its wait after(1)"});
}

TEST_CASE("there are as many moves as the scheduler counts, and any page is a part of the whole") {
  const std::string body =
      GENERATE("par i in 1..9: (c<> + c())", "par i in 1..9: (c<> | c() | tau)", "!(c<> + c()) | c()",
               "(c<> | c()) + c() | (c<> + (c() | c<>))", "par i in 1..3: sum j in 1..3: (c<i> + c(x))",
               "sum i in 1..3: (c[1]<> + c[i]() | c[1]<>)");
  const Machine machine = started("def Main = " + body);
  const Moves moves(machine);
  const std::vector<Move> all = moves.all();
  REQUIRE(moves.size() == machine.soup().ports.instant_steps());
  REQUIRE(all.size() == moves.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Step step = moves.page(i, 2).at(0).step;
    CHECK(std::pair(step.actor, step.partner) == std::pair(all[i].step.actor, all[i].step.partner));
  }
  const Moves merged(machine, {.merge_crowds = true});
  CHECK(merged.all().size() == merged.size());
}

TEST_CASE("two copies of a replication meet") {
  CHECK(listed("def Main = !(new a) (c<a> | c(x).a<x>)") ==
        Texts{"Main sends a#1 to Main on c",
              "Main sends a#1 to another copy of Main on c, extruding the scope of a#1"});
}

TEST_CASE("the last page of millions of pairs can be had alone") {
  Machine machine =
      started("def A(i) = c<i>\n def B(j) = c(x).print<j>\n def Main = par i in 1..5000: (A(i) | B(i))");
  const Moves moves(machine);
  CHECK(moves.size() == 25'000'000);
  CHECK(sentences(machine, moves.page(moves.size() - 1, 20)) == Texts{"A(5000) sends 5000 to B(5000) on c"});
}

TEST_CASE("a recorder hears the steps of a run") {
  Machine machine = started("def Main = draw x ~ one_of([7]).after(0.5).(c<x> | c(y).print<y, \"a\">)");
  Texts texts;
  const Recorder recorder(machine, [&](const Record& record) { texts.push_back(text_of(record)); });
  machine.run();
  CHECK(texts == Texts{"Main draws x ~ one_of([7]) and gets 7  (m.pi:1)",
                       "Main ends its wait after(0.5)  (m.pi:1)", "Main sends 7 to Main on c  (m.pi:1 -> 1)",
                       "Main prints 7, \"a\"  (m.pi:1)"});
}

}  // namespace
}  // namespace nupi::test
