#include "shape.hpp"
#include "support/catch.hpp"

namespace nupi::test {
namespace {

struct Nest {
  const char* before;
  const char* open;
  const char* core;
  const char* close;

  [[nodiscard]] Parsed parse(std::size_t depth) const {
    return Parsed(before + repeat(open, depth) + core + repeat(close, depth));
  }
};

TEST_CASE("a chain may be of any length") {
  constexpr std::size_t kLinks = 100'000;
  for (const char* link : {"a(x).", "A ; ", "a<> ; ", "A | ", "a<> + ", "if c then A else ", "!", "(new x) ",
                           "[a = b]", "if c then A ; "}) {
    INFO(link);
    CHECK(Nest{"def A = ", link, "0", ""}.parse(kLinks).report().empty());
  }
  for (const char* link : {"1 + ", "a and ", "if c then 1 else "}) {
    INFO(link);
    CHECK(Nest{"param P = ", link, "0", ""}.parse(kLinks).report().empty());
  }
  CHECK(Nest{"param P = [", "1, ", "0]", ""}.parse(kLinks).report().empty());
}

TEST_CASE("brackets nest to the limit and no further") {
  for (const Nest& nest : {
           Nest{"def A = ", "(", "0", ")"},
           Nest{"def A = ", "a().(b<> | ", "0", ")"},
           Nest{"def A = ", "if c then (A | B + ", "0", " ; C)"},
           Nest{"def A = ", "(new x. ", "0", ")"},
           Nest{"param P = ", "(1 + 2 * -", "0", ")"},
           Nest{"param P = ", "f(if c then ", "0", " else 1)"},
           Nest{"param P = ", "[let x = 1 in ", "0", " for x in xs]"},
           Nest{"param P = ", "[0 for x in 1..if c then ", "0", " else 1]"},
           Nest{"param P = ", "xs[", "0", "]"},
           Nest{"property p = ", "E[a U forall i in xs: AG ", "b", "]"},
       }) {
    INFO(nest.open);
    CHECK(nest.parse(kMaxBrackets - 1).report().empty());
    for (const std::size_t depth : {kMaxBrackets + 1, 100 * kMaxBrackets}) {
      CHECK_THAT(nest.parse(depth).report(), Catch::Contains("limit of 1024 [too-deep]"));
    }
  }
}

TEST_CASE("terms that nest with no bracket have a limit too") {
  for (const Nest& nest : {
           Nest{"def A = ", "if c then ", "0", ""},
           Nest{"param P = ", "not ", "a", ""},
           Nest{"param P = ", "", "a", "[0]"},
           Nest{"param P = ", "let x = 1 in ", "x", ""},
           Nest{"property p = ", "a -> ", "b", ""},
       }) {
    INFO(nest.open << nest.close);
    CHECK(nest.parse(kMaxBrackets).report().empty());
    CHECK_THAT(nest.parse(kMaxNesting + 1).report(), Catch::Contains("[too-deep]"));
  }
}

}  // namespace
}  // namespace nupi::test
