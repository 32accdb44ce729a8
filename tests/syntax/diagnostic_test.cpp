#include "syntax/diagnostic.hpp"

#include "shape.hpp"
#include "support/catch.hpp"

namespace nupi::test {
namespace {

// An error on the word `here`.
std::string render_here(const std::string& text, const std::string& message = "wrong") {
  Sources sources;
  const auto begin = static_cast<std::uint32_t>(text.find("here"));
  return render({.code = "code", .message = message, .span = {sources.add("a.pi", text), begin, begin + 4}},
                sources);
}

TEST_CASE("the caret stands under its place, whatever comes before it") {
  CHECK(render_here("first\r\n\t发送 e\u0301 here\r\n") ==
        "a.pi:2:8: error: wrong [code]\n"
        "    2 |     发送 e\u0301 here\n"
        "      |            ^~~~\n");
}

TEST_CASE("a long line is cut round the caret") {
  CHECK(render_here(repeat("é", 5000) + "here" + repeat("é", 5000)) ==
        "a.pi:1:5001: error: wrong [code]\n    1 | ..." + repeat("é", 80) + "here" + repeat("é", 76) +
            "...\n      | " + repeat(" ", 83) + "^~~~\n");
}

TEST_CASE("control characters and invalid bytes are not shown") {
  CHECK(render_here("\x1B[2J\xFF\xC2\x9B here", "bad \x07") ==
        "a.pi:1:8: error: bad \uFFFD [code]\n"
        "    1 | \uFFFD[2J\uFFFD\uFFFD here\n"
        "      |        ^~~~\n");
}

TEST_CASE("a diagnostic needs no place, and has colour only when asked") {
  const Diagnostic warning{Severity::Warning, "code", "odd", {}, {}, {{"why"}}};
  CHECK(render(warning, {}) == "warning: odd [code]\n  note: why\n");
  CHECK_THAT(render(warning, {}, true), Catch::StartsWith("\x1B["));
  CHECK_FALSE(has_errors({warning}));
  CHECK(has_errors({warning, Diagnostic{}}));
}

}  // namespace
}  // namespace nupi::test
