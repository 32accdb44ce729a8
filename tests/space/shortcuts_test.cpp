// Folds, agendas and shared continuations keep large states cheap, and change no graph.
#include <fmt/core.h>

#include <random>
#include <regex>

#include "space/reports.hpp"
#include "space/searched.hpp"
#include "space/walker.hpp"
#include "support/random_model.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

// A tree of processes that is reached through the name x.
std::string random_tree(std::mt19937& random, int depth) {
  const std::vector<std::string> leaves{"Leaf(x)", "Leaf(x)", "x<>", "x().print<1>", "!x[1]().0", "0"};
  const std::vector<std::string> nodes{
      "Node(x, l, r)",           "Node(x, l, r)",           "Node(x, r, l)",
      "x().(l<> | r[1]<>)",      "(x().l<> ; r<>)",         "(Node(x, l, r) ; print<2>)",
      "x<>.l().r<> + x().r<>",   "x().Wait(l) + x().r<>",   "Pass(x, l) + Pass(x, r)",
      "Pass(x, l) | Pass(x, r)", "Pass(x, l) | Pass(l, r)", "x().share<l>.r<>"};
  if (depth == 0 || random() % 5 == 0) return leaves[random() % leaves.size()];
  const std::string& node = nodes[random() % nodes.size()];
  const std::string left = random_tree(random, depth - 1);
  const std::string right = random() % 3 == 0 ? left : random_tree(random, depth - 1);
  return fmt::format("(new l, r)({} | (let x = l in ({})) | (let x = r in ({})))", node, left, right);
}

std::string text_of_state(const Searched& searched, StateId state) {
  return view_of(searched.search).node(state, true).text;
}

TEST_CASE("trees of processes give the reference's graph") {
  const std::string parts =
      "idle def Leaf(x) = x().Leaf(x)\nidle def Node(x, l, r) = x().(Node(x, l, r) | l<> + r<>)\n"
      "idle def Pass(x, y) = x().y<>\ndef Wait(x) = x().0\n";
  std::size_t compared = 0;
  for (const std::uint32_t seed : seeds(80)) {
    std::mt19937 random(seed);
    const std::string text = fmt::format(
        "{}def Tree(x) = {}\ndef Main = !share(y).y<> | (new x)(x<>.x<> | {})", parts,
        random_tree(random, 2 + static_cast<int>(seed % 2)), seed % 5 == 0 ? "Tree(x) | Tree(x)" : "Tree(x)");
    compared += check_against_reference(text, 150) ? 1 : 0;
  }
  CHECK(compared > 50);
}

TEST_CASE("a deep stack of sequences takes memory in proportion to its depth, and is shown whole") {
  const auto stack = [](int depth) {
    return model_from_text(
        fmt::format("def Down(n) = if n > 0 then tau.(Down(n - 1) ; tau)\ndef Main = Down({})", depth));
  };
  const Searched deep(stack(5000));
  CHECK(deep.search.states() == 10'000 + 1);
  CHECK(deep.universe.bytes() < 5000 * 1000);
  CHECK(std::ranges::count(text_of_state(Searched(stack(9)), 6), '\n') == 6);
}

TEST_CASE("one step can unwind a whole stack, or stop part of the way") {
  for (const std::string sequel : {"0", "if n % 3 = 0 then print<n>", "if n = 4 then (tau | (tau ; 0))"}) {
    CHECK(check_against_reference(
        fmt::format(
            "def Down(n) = if n > 0 then tau.(Down(n - 1) ; {})\ndef Main = (Down(8) | Down(2)) ; print<>",
            sequel),
        500));
  }
}

TEST_CASE("random models among many timers give the reference's graph") {
  std::size_t compared = 0;
  for (const std::uint32_t seed : seeds(12)) {
    // Every third seed has timers. A model that reads the clock has no agenda.
    std::string text = std::regex_replace(random_model(3 * seed + 1), std::regex(", now>"), ">");
    text.replace(text.find("def Main"), 8, "def Model");
    // The sleepers are about as many as a state can have without one. Other timers stay off it.
    text += "def Listener = aside().0 + after(0.2).after(8.8).0\n";
    text += fmt::format(
        "def Main = Model | Listener | par i in 1..{}: if i < 6 then after(i / {}).0 else after(9).0\n",
        Agenda::kMostWithout - 2 + seed % 6, seed % 2 == 0 ? 4 : 7);
    compared += check_against_reference(text, 400) ? 1 : 0;
  }
  CHECK(compared > 3);
}

TEST_CASE("timers that come round again close the graph") {
  static_assert(Agenda::kMostWithout < 98);
  const std::string start =
      "def Tick(k) = after(108).Tick(k)\ndef Dog(i) = poke[i % 9]().Dog(i) + after(108).Dog(i)\n"
      "def Main = ";
  for (const std::string main :
       {"par i in 1..108: after(i).Tick(0)",
        "par i in 1..98: after(i + 1 / 3).Tick(i % 2) | after(0.1).(Tick(0) | Tick(0))",
        "par i in 1..98: after(i).Dog(i) | after(138.5).poke[2]<>",
        "par i in 1..98: after(i).Tick(0) | after(0.5).Dog(1) | Dog(2) | after(118.5).poke[2]<>",
        "par i in 1..97: after(i).(new x)(x<> | x().Tick(0) + after(1).0) | Dog(1)",
        "par i in 1..98: (new x)(after(i).x<> | x().Tick(1) + after(i + 0.5 - i % 2).0)"}) {
    CHECK(check_against_reference(start + main, 2000));
  }
}

TEST_CASE("molecules with timers fall asleep in any order, onto an agenda or to start one") {
  for (const int sleepers : {94, 95, 96, 100}) {
    CHECK(check_against_reference(
        fmt::format("def Work(k) = tau.after(k).0 + after(7).0\n"
                    "def Main = Work(1) | Work(1) | Work(2) | go<> | go().after(2).0 + after(3).0\n"
                    "  | par i in 1..{}: after(9).0",
                    sleepers),
        2000));
  }
}

TEST_CASE("the steps of molecules with timers write no agendas") {
  const Searched searched(
      model_from_text("def Work(k, n) = if n < 5 then (tau.Work(k, n + 1) + after(5000).0)\n"
                      "def Main = (par k in 1..4: Work(k, 0)) | par i in 1..110: after(i).0"));
  CHECK(searched.search.states() == 6 * 6 * 6 * 6 + 110);
  // The empty one, and one for each count of sleepers that needs one.
  CHECK(searched.universe.agendas.size() == 1 + 110 - Agenda::kMostWithout);
}

TEST_CASE("a run among many timers is a path of the graph, and each timer shows its time") {
  Searched searched(
      load_model({NUPI_SOURCE_DIR "/tools/bench/workloads/wide/timers.pi"}, {.settings = {"N=120"}}));
  REQUIRE(searched.search.states() == 601);
  Walker walker(searched.search);
  Machine machine(searched.universe.program, 1);
  machine.start(searched.model->main);
  for (StateId state = 0; const std::optional<Step> step = machine.pick();) {
    machine.take(*step);
    REQUIRE(walker.locate(machine, {}) == ++state);
  }
  CHECK_THAT(text_of_state(searched, 1), ContainsSubstring("(119 left)"));
}

TEST_CASE("wide choices, and random models beside one, give the reference's graph") {
  for (const std::string branch :
       {"line[i]().Desk(n - 1, x)", "out<i>.Desk(n - 1, x)", "tau.Desk(n - 1 - i % 2, x)",
        "x<i % 3>.(new y) Desk(n - 1, y)", "draw k ~ uniform_int(1, 2).Desk(n - k, x)"}) {
    CHECK(check_against_reference(
        fmt::format("observe out\ndef Desk(n, x) = if n > 0 then sum i in 1..25: {}\n"
                    "def Main = (new x)((Desk(2, x) ; print<x>) | x(k).print<k> | line[3]<> | line[4]<>)",
                    branch),
        200));
  }
  for (const std::uint32_t seed : seeds(60)) {
    std::string text = random_model(seed);
    text.replace(text.find("def Main"), 8, "def Model");
    check_against_reference(text + "def Main = Model | sum i in 1..30: aside[i]()", 100, seed % 4 == 0);
  }
}

}  // namespace
}  // namespace nupi::test
