#include "experiment/sweep.hpp"

#include "support/catch.hpp"

namespace nupi::test {
namespace {

using Texts = std::vector<std::string>;

TEST_CASE("a sweep lists values and ranges") {
  CHECK(parse_sweep(" K = 1, 2 ,5").param == "K");
  CHECK(parse_sweep("K=1..3,10").values == Texts{"1", "2", "3", "10"});
  CHECK(parse_sweep("K=-0.3..0.35:0.3").values == Texts{"-0.3", "0", "0.3"});
  CHECK(parse_sweep("K=0.1..0.3:0.1").values == Texts{"0.1", "0.2", "0.3"});
  CHECK(parse_sweep("K=5..1:-2").values == Texts{"5", "3", "1"});
  CHECK(parse_sweep("K=fast,1/3").values == Texts{"fast", "1/3"});
  CHECK(parse_sweep(R"(K=[1,2],[1..3],"a,\"..b")").values == Texts{"[1,2]", "[1..3]", R"("a,\"..b")"});
}

TEST_CASE("a sweep that is unclear is refused") {
  const auto [text, reason] = GENERATE(table<std::string, std::string>({
      {"K", "NAME=VALUES"},
      {"K=", "missing"},
      {"K=1,,2", "missing"},
      {"K=1,1.0", "twice"},
      {"K=5..1", "empty"},
      {"K=1..5:0", "empty"},
      {"K=0.1..0.9", "needs a step"},
      {"K=1..N", "in numbers"},
      {"K=1..2..9", "FROM..TO:STEP"},
      {"K=1..1e12", "at most"},
      {"K=1..1e300", "digits"},
  }));
  CHECK_THROWS_WITH(parse_sweep(text), ContainsSubstring(reason));
}

}  // namespace
}  // namespace nupi::test
