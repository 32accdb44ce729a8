// What a warning says can never happen must happen in no run.
#include <fmt/core.h>

#include <random>
#include <set>

#include "support/catch.hpp"
#include "support/run.hpp"

namespace nupi::test {
namespace {

// Each prefix and match has a line of its own, and prints that line's number when it is passed.
class TracedModel {
 public:
  explicit TracedModel(unsigned seed) : random_(seed) {
    text += "fun same(v) = v def Sub(x, y) = tau.";
    chain(3);
    text += " def Main = (new p)(0";
    for (int part = 0; part < 6; ++part) {
      text += " | ";
      chain(3);
    }
    text += ")";
  }

  std::string text;

 private:
  std::string name() { return {"abpxy"[random_() % 5]}; }
  std::string channel() { return random_() % 6 == 0 ? name() + "[1]" : name(); }

  std::string value() {
    std::string inner = channel();
    switch (random_() % 8) {
      case 0: return fmt::format("same({})", inner);
      case 1: return fmt::format("[[[[{}]]]][0][0][0][0]", inner);
      case 2: return fmt::format("head([z for z in [] ++ [{}]])", inner);
      default: return inner;
    }
  }

  void traced(const std::string& form) { text += fmt::format("\n{}print<{}>.", form, ++line_); }

  void chain(int length) {
    for (int i = 0; i < length; ++i) {
      const std::string subject = channel();
      const std::string object = value();
      switch (random_() % 9) {
        case 0: text += "(new y) "; break;
        case 1: traced(fmt::format("[{} = {}]", subject, object)); break;
        case 2: traced(subject + "()."); break;
        case 3: traced(subject + "<>."); break;
        case 4:
        case 5: traced(subject + "(x)."); break;
        default: traced(fmt::format("{}<{}>.", subject, object));
      }
    }
    text += random_() % 4 == 0 ? fmt::format("Sub({}, p)", name()) : "0";
  }

  std::mt19937 random_;
  int line_ = 1;
};

TEST_CASE("no run passes a prefix or a match that is reported as dead") {
  const std::set<std::string> claims{"no-sender", "no-receiver", "arity-clash", "never-matches"};
  std::size_t reported = 0;
  std::size_t passed = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const std::string text = TracedModel(seed).text;
    Loaded loaded = load({"model.pi", text}, {.all_warnings = true});
    INFO(text << "\n" << render_all(loaded));
    REQUIRE_FALSE(has_errors(loaded.diagnostics));
    std::set<std::string> dead;
    for (const Diagnostic& warning : loaded.diagnostics) {
      if (claims.contains(warning.code))
        dead.insert(std::to_string(loaded.model.sources.position(warning.span).line));
    }
    reported += dead.size();
    const Runner runner(std::move(loaded.model));
    for (std::uint64_t run = 1; run <= 5; ++run) {
      for (const std::string& line : runner.run(run, {.steps = 200}).output) {
        ++passed;
        if (dead.contains(line)) FAIL("line " << line << " was passed");
      }
    }
  }
  CHECK(reported > 1000);
  CHECK(passed > 1000);
}

}  // namespace
}  // namespace nupi::test
