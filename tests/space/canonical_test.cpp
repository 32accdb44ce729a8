// Canonical names on regular structures, where every private name looks like every other. A graph becomes a
// state by a private name for each vertex and a stuck process for each arc.
#include <fmt/format.h>

#include <numeric>
#include <random>

#include "space/searched.hpp"
#include "support/random_model.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

struct Figure {
  int size = 0;
  std::function<bool(int from, int to)> has_arc;
};

Figure circulant(int size, const std::set<int>& jumps) {
  return {size, [=](int a, int b) { return jumps.contains((b - a + size) % size); }};
}
Figure ring(int size) { return circulant(size, {1, size - 1}); }
Figure complete(int size) { return {size, std::not_equal_to()}; }
Figure bipartite(int left, int right) {
  return {left + right, [=](int a, int b) { return (a < left) != (b < left); }};
}
Figure product(const Figure& rows, const Figure& columns) {
  const int n = columns.size;
  return {rows.size * n, [=](int a, int b) {
            return (a % n == b % n && rows.has_arc(a / n, b / n)) ||
                   (a / n == b / n && columns.has_arc(a % n, b % n));
          }};
}
// It has the same parameters as the 4 x 4 rook's graph: strongly regular (16, 6, 2, 2).
Figure shrikhande() {
  return {16, [](int a, int b) {
            const std::set<std::pair<int, int>> moves{{0, 1}, {0, 3}, {1, 0}, {3, 0}, {1, 1}, {3, 3}};
            return moves.contains({(a / 4 - b / 4 + 4) % 4, (a - b + 16) % 4});
          }};
}
// Two rings of five, joined by spokes. An inner jump of 2 gives Petersen's graph, and 1 a prism.
Figure spoked(int jump) {
  return {10, [=](int a, int b) {
            if (a / 5 != b / 5) return a % 5 == b % 5;
            return a < 5 ? ring(5).has_arc(a, b) : circulant(5, {jump, 5 - jump}).has_arc(a - 5, b - 5);
          }};
}
// The gadgets side by side, and one more vertex that is joined to all of theirs.
Figure star(const std::vector<Figure>& gadgets) {
  std::vector<std::pair<std::size_t, int>> places;
  for (std::size_t gadget = 0; gadget < gadgets.size(); ++gadget) {
    for (int vertex = 0; vertex < gadgets[gadget].size; ++vertex) places.emplace_back(gadget, vertex);
  }
  const int hub = static_cast<int>(places.size());
  return {hub + 1, [=](int a, int b) {
            if (a == hub || b == hub) return a != b;
            return places[a].first == places[b].first &&
                   gadgets[places[a].first].has_arc(places[a].second, places[b].second);
          }};
}

// With its vertices named, made and listed in a random order.
std::string term_of(const Figure& figure, std::mt19937& random) {
  std::vector<int> names(figure.size);
  std::iota(names.begin(), names.end(), 0);
  std::ranges::shuffle(names, random);
  std::vector<std::string> parts;
  for (int a = 0; a < figure.size; ++a) {
    parts.push_back(fmt::format("Vertex(v{})", names[a]));
    for (int b = 0; b < figure.size; ++b) {
      if (figure.has_arc(a, b)) parts.push_back(fmt::format("Arc(v{}, v{})", names[a], names[b]));
    }
  }
  std::ranges::shuffle(parts, random);
  std::ranges::sort(names);
  return fmt::format("(new v{})({})", fmt::join(names, ", v"), fmt::join(parts, " | "));
}

constexpr const char* kStuckArc = "def Arc(x, y) = x().y<>\n";

// One step makes any of the figures, under any of several labellings.
std::uint64_t classes_among(const std::vector<Figure>& figures, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::string text = std::string(kStuckArc) + "def Vertex(x) = 0\ndef Main = 0";
  for (const Figure& figure : figures) {
    for (int labelling = 0; labelling < 4; ++labelling) text += "\n  + tau." + term_of(figure, random);
  }
  return Searched(model_from_text(text)).search.states() - 1;
}

// Each vertex can be marked once, so the states are the sets of vertices up to symmetry.
std::uint64_t colourings(const Figure& figure, std::uint32_t seed) {
  std::mt19937 random(seed);
  const std::string text =
      std::string(kStuckArc) + "def Vertex(x) = tau.x(_).tau\ndef Main = " + term_of(figure, random);
  return Searched(model_from_text(text)).search.states();
}

TEST_CASE("regular structures are one state exactly if they are isomorphic") {
  const Figure rook = product(complete(4), complete(4));
  const Figure twins = star({ring(3), ring(3)});
  for (const std::uint32_t seed : seeds(2)) {
    CAPTURE(seed);
    CHECK(classes_among({rook, shrikhande()}, seed) == 2);
    CHECK(classes_among({spoked(1), spoked(2), circulant(10, {1, 5, 9}), product(ring(5), complete(2))},
                        seed) == 3);
    CHECK(classes_among({bipartite(3, 3), product(ring(3), complete(2)), circulant(6, {1, 3, 5})}, seed) ==
          2);
    CHECK(classes_among({product(ring(4), ring(6)), product(ring(6), ring(4)), product(ring(3), ring(8))},
                        seed) == 2);
    CHECK(classes_among({circulant(13, {1}), circulant(13, {5}), circulant(13, {1, 3, 9}),
                         circulant(13, {2, 5, 6}), circulant(13, {1, 2, 3})},
                        seed) == 3);
    CHECK(classes_among({complete(12), bipartite(7, 7), bipartite(6, 8), bipartite(8, 6)}, seed) == 3);
    CHECK(classes_among({star({ring(12)}), star({ring(6), ring(6)}), star({ring(3), ring(6), ring(3)}),
                         star({ring(3), ring(3), ring(6)}), star({ring(4), ring(4), ring(4)})},
                        seed) == 4);
    CHECK(classes_among({star({rook, shrikhande()}), star({shrikhande(), rook}), star({rook, rook})}, seed) ==
          2);
    CHECK(classes_among(
              {star({twins, star({ring(6)})}), star({twins, twins}), star({star({ring(6)}), twins})}, seed) ==
          2);
  }
}

// The right numbers come from Burnside's lemma.
TEST_CASE("steps in a symmetric state reach each class of states once") {
  for (const std::uint32_t seed : seeds(1)) {
    CAPTURE(seed);
    CHECK(colourings(circulant(8, {1}), seed) == 36);
    CHECK(colourings(ring(8), seed) == 30);
    CHECK(colourings(complete(7), seed) == 8);
    CHECK(colourings(bipartite(4, 4), seed) == 15);
    CHECK(colourings(spoked(2), seed) == 34);
    CHECK(colourings(product(ring(4), ring(4)), seed) == 402);
    CHECK(colourings(product(complete(4), complete(4)), seed) == 192);
    CHECK(colourings(star({ring(3), ring(3), ring(3)}), seed) == 40);
  }
}

// Seats keep their names whatever they hold, so all these states share one wiring, and its symmetries tell
// which are equal.
TEST_CASE("a ring of switches has a state for each necklace") {
  const auto necklaces = [](int seats, const std::string& seat) {
    const std::string text = fmt::format(R"(
      def Off(a, b) = tau.On(a, b)
      def On(a, b) = tau.Off(a, b)
      def Seat(a, b) = {}
      def Seats(n, a, first) = if n = 1 then Seat(a, first) else (new b)(Seat(a, b) | Seats(n - 1, b, first))
      def Main = (new a) Seats({}, a, a))",
                                         seat, seats);
    return Searched(model_from_text(text)).search.states();
  };
  CHECK(necklaces(12, "Off(a, b)") == 352);
  // Two switches that can be swapped make a bead of three colours.
  CHECK(necklaces(6, "Off(a, b) | Off(a, b)") == 130);
  CHECK(necklaces(6, "(new x, y)(Off(x, a) | Off(y, a) | a().b<>)") == 130);
  CHECK(necklaces(7, "(new x)(Off(x, x) | x().a<> | x().b<>)") == 20);
  // Here mirror images are the same too.
  CHECK(necklaces(7, "(new x)(Off(x, x) | par y in [a, b]: x().y<>)") == 18);
}

TEST_CASE("the order of branches that differ only in private names is no part of a state") {
  const std::string parts =
      "def Wait(x) = x().print<>\ndef Serve(x) = !(new z)(Wait(x) | Wait(z))\ndef Stuck(x, n) = "
      "x<n>.print<>\n";
  for (const std::string pair :
       {"Wait(x) + Wait(y)", "(Wait(x) | Wait(y)) + never()", "Serve(x) + Serve(y)",
        "(Wait(x) + Wait(y)) ; print<>", "(Wait(x) | Stuck(y, 3)) + (Wait(y) | Stuck(x, 3))"}) {
    const auto states = [&](const std::string& one, const std::string& other) {
      const std::string text = fmt::format(
          "{}def Pair(x, y) = {}\ndef Main = (new a, b)(Stuck(a, 1) | Stuck(b, 2) | tau.({}) + tau.({}))",
          parts, pair, one, other);
      return Searched(model_from_text(text)).search.states();
    };
    CAPTURE(pair);
    CHECK(states("Pair(a, b)", "Pair(b, a)") == 2);
    CHECK(states("Pair(a, b) | Pair(a, b)", "Pair(a, b) | Pair(b, a)") == 2);
    CHECK(states("Pair(a, b)", "Pair(a, a)") == 3);
    CHECK(states("(new c) Pair(a, c)", "(new c) Pair(c, b)") == 3);
  }
}

TEST_CASE("pairs that meet in a symmetric state give the reference's graph") {
  const std::vector<std::string> rules{
      "def Vertex(x) = 0\ndef Arc(x, y) = x<>.y(_, _) + y().x(_, _)\n",
      "def Vertex(x) = x<>\ndef Wait(x) = x().x(_, _)\ndef Arc(x, y) = Wait(x) + Wait(y)\n",
      "def Vertex(x) = x<x>\ndef Arc(x, y) = x(z).(y<z> | z(_, _))\n",
      "def Vertex(x) = c<x>.x(_, _) + c(y).x<y>.x(_, _)\ndef Arc(x, y) = x(z).print<(z = y)>\n",
      "def Vertex(x) = x<> ; x(_, _)\nidle def Arc(x, y) = x().(new z) y<z> + y(_)\n"};
  const std::vector<Figure> figures{
      circulant(4, {1}), ring(3), bipartite(1, 3), {4, [](int a, int b) { return a < 2 && b >= 2; }}};
  for (const std::uint32_t seed : seeds(1)) {
    std::mt19937 random(seed);
    for (const std::string& rule : rules) {
      for (const Figure& figure : figures)
        CHECK(check_against_reference(rule + "def Main = " + term_of(figure, random), 1000));
    }
  }
}

TEST_CASE("random processes on a symmetric network give the reference's graph") {
  const std::vector<Figure> figures{
      ring(2), circulant(3, {1}), {3, [](int a, int b) { return a == 0 && b > 0; }}};
  std::size_t compared = 0;
  for (const std::uint32_t seed : seeds(60)) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::string model = random_model(seed);
    const std::string text =
        model.substr(0, model.find("def Main")) + "def Vertex(x) = D0(x, 1)\n" +
        fmt::format("def Arc(x, y) = x<y>.D{}(y, 0) + y(z).D1(z, 1) + x<>\n", seed % 2 + 1) +
        "def Main = " + term_of(figures[seed / 3 % figures.size()], random);
    compared += check_against_reference(text, 100) ? 1 : 0;
  }
  CHECK(compared > 10);
}

}  // namespace
}  // namespace nupi::test
