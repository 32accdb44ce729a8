#include "support/random_model.hpp"

#include <random>
#include <vector>

namespace nupi::test {
namespace {

using Texts = std::vector<std::string>;

// Every message carries only channels, and numbers come from ranges, draws and arguments, so no value is ever
// of the wrong kind.
struct Scope {
  Texts channels{"a", "a", "a", "b"};
  Texts numbers{"0", "1"};
  int definition = 0;       // Until a prefix is passed, only those before this one may be called.
  bool guarded = false;     // A prefix has been passed.
  bool replicated = false;  // At the head of a replication, where no timer may stand.
};

// No expression here draws twice, unless inside braces: the order of a call's arguments varies by compiler.
class Generator {
 public:
  explicit Generator(std::uint32_t seed) : random_(seed), timing_(static_cast<Timing>(seed % 3)) {}

  std::string model() {
    std::string text = timing_ == Timing::Rates ? "observe seen\nchan b @ 2\n" : "observe seen\n";
    for (int i = 0; i < kDefinitions; ++i) {
      const Scope scope{.channels = {"a", "b", "p", "p"}, .numbers = {"1", "n"}, .definition = i};
      text += fill({"{}def D{}(p, n) = {}\n", i == 0 ? "idle " : "", std::to_string(i),
                    i == 0 ? head(scope) : process(scope, 2)});
    }
    Scope scope{.definition = kDefinitions};
    text += "def Main = ";
    if (one_in(2)) text += restriction(scope);
    text += "(" + process(scope, 3);
    for (std::size_t parts = 1 + below(2); parts > 0; --parts) text += "\n  | " + process(scope, 2);
    for (int i = 0; i < 2; ++i) text += "\n  | " + partner(scope);
    return text + ")\n";
  }

 private:
  enum class Timing : std::uint8_t { Instant, Timers, Rates };
  static constexpr int kDefinitions = 3;  // D0 is idle, and has no timer at its head.

  // Replaces each `{}` in the first text with the next of the others.
  static std::string fill(const Texts& texts) {
    std::string text = texts[0];
    for (std::size_t i = 1; i < texts.size(); ++i) text.replace(text.find("{}"), 2, texts[i]);
    return text;
  }

  std::size_t below(std::size_t n) { return random_() % n; }
  bool one_in(std::size_t n) { return below(n) == 0; }
  std::string any(const Texts& texts) { return texts[below(texts.size())]; }

  // Few spellings, so that binders often hide one another. The newest name is the likeliest to be used.
  std::string bind(Texts& names, const Texts& spellings) {
    const std::string name = any(spellings);
    names.insert(names.end(), 2, name);
    return name;
  }

  std::string number(const Scope& scope) {
    return one_in(5) ? "(1 - " + any(scope.numbers) + ")" : any(scope.numbers);
  }

  std::string channel(const Scope& scope) {
    if (!one_in(10)) return any(scope.channels);
    return fill({"{}[{}]", any(scope.channels), one_in(2) ? number(scope) : any(scope.channels)});
  }

  std::string comparison(const Scope& scope) {
    const Texts& values = one_in(3) ? scope.numbers : scope.channels;
    return fill({"{} {} {}", any(values), any({"=", "!="}), any(values)});
  }

  std::string restriction(Scope& scope) {
    std::string names = bind(scope.channels, {"x", "y", "a"});
    if (timing_ == Timing::Rates && one_in(3)) names += " @ 0.5";
    if (one_in(5)) names += ", " + bind(scope.channels, {"z"});
    return "(new " + names + ") ";
  }

  std::string log(const Scope& scope) {
    const std::string mark = std::to_string(++marks_);
    switch (below(8)) {
      case 0: return fill({"seen[{}]<{}>", mark, number(scope)});
      case 1: return fill({"print<{}, ({})>", mark, comparison(scope)});
      case 2: return fill({"print<{}, {}>", mark, any(scope.channels)});
      default: return fill({timing_ == Timing::Timers ? "print<{}, now>" : "print<{}>", mark});
    }
  }

  std::string output(const Scope& scope) {
    if (!one_in(4)) return channel(scope) + "<>";
    if (one_in(8)) return fill({"{}<{}, {}>", channel(scope), channel(scope), channel(scope)});
    return fill({"{}<{}>", channel(scope), channel(scope)});
  }

  std::string input(Scope& scope) {
    const std::string subject = channel(scope);
    if (!one_in(4)) return subject + "()";
    return fill({one_in(8) ? "{}(_, {})" : "{}({})", subject, bind(scope.channels, {"x", "y", "b"})});
  }

  std::string silent(Scope& scope) {
    if (timing_ == Timing::Timers && !scope.replicated && !one_in(4))
      return "after(" + any({"0", "0.1", "0.2", "0.3"}) + ")";
    if (timing_ == Timing::Rates && !one_in(4)) return "tau@(" + any({"1", "3", "0.5"}) + ")";
    if (one_in(2)) return "tau";
    const std::string distribution = any({"uniform_int(0, 1)", "one_of([0, 1, 1])"});
    return fill({"draw {} ~ {}", bind(scope.numbers, {"i", "j"}), distribution});
  }

  std::string prefixed(Scope scope, int depth) {
    // A replication that can act alone never stops, which makes for a dull test if it is common.
    const std::size_t kind = below(scope.replicated && !one_in(6) ? 7 : 10);
    std::string text = kind < 3   ? output(scope)
                       : kind < 7 ? input(scope)
                       : kind < 9 ? silent(scope)
                                  : log(scope);
    if (kind < 3 && one_in(3)) return text;
    scope.guarded = true;
    scope.replicated = false;
    if (kind < 9 && !one_in(4)) text += "." + log(scope);
    return "(" + text + "." + process(scope, depth - 1) + ")";
  }

  // Offers a few simple communications in turn, so that the rest of the model is seldom stuck at once.
  std::string partner(const Scope& scope) {
    std::string text;
    for (std::size_t turns = 1 + below(3); turns > 0; --turns)
      text += fill({"{}{}.", any(scope.channels), any({"<>", "<>", "()", "()", "<a>", "(_)"})});
    return fill({"({}0 + {}{})", text, any(scope.channels), any({"<>", "().0"})});
  }

  // Both ends of one communication, as parts or as branches. Inside a replication, copies meet this way.
  std::string meeting(Scope scope) {
    const std::string names = one_in(2) ? restriction(scope) : "";
    const std::string subject = channel(scope);
    const std::string sender = fill({"{}<{}>.{}", subject, any(scope.channels), log(scope)});
    const std::string receiver = fill({"{}(m).print<(m = {})>", subject, any(scope.channels)});
    const Texts forms{"{} | {}", "{} + {}", "({} | {}) + a().0", "({} | {}) ; print<0>", "({} + b<>) | !{}"};
    return "(" + names + "(" + fill({any(forms), sender, receiver}) + "))";
  }

  std::string head(Scope scope) {
    scope.replicated = true;
    return one_in(2) ? prefixed(scope, 1) : fill({"{} + {}", prefixed(scope, 1), prefixed(scope, 1)});
  }

  std::string call(const Scope& scope) {
    const int callable = scope.replicated ? 1 : scope.guarded ? kDefinitions : scope.definition;
    return fill({"D{}({}, {})", std::to_string(below(callable)), channel(scope), number(scope)});
  }

  std::string binding(Scope scope, int depth) {
    std::string text;
    if (one_in(2)) {
      text = restriction(scope);
    } else if (one_in(4)) {
      const std::string value = channel(scope);
      text = fill({"let {} = {} in ", bind(scope.channels, {"x", "y"}), value});
    } else if (one_in(4)) {
      const std::string items = fill({"[{}, {}]", channel(scope), channel(scope)});
      text = fill({"{} {} in {}: ", any({"par", "sum"}), bind(scope.channels, {"x", "y"}), items});
    } else {
      const std::string first = number(scope);
      text = fill({"{} {} in {}..1: ", any({"par", "sum"}), bind(scope.numbers, {"i", "j"}), first});
    }
    return "(" + text + process(scope, depth - 1) + ")";
  }

  std::string process(Scope scope, int depth) {
    if (depth < 0) return one_in(6) ? call(scope) : "0";
    if (depth == 0) return one_in(8) ? process(scope, -1) : prefixed(scope, 0);
    const auto part = [&] { return process(scope, depth - 1); };
    switch (below(17)) {
      case 0:
      case 1: return fill({"({} | {})", part(), part()});
      case 2:
      case 3:
      case 4: return fill({"({} + {})", part(), part()});
      case 5:
      case 6: return fill({"(({}) ; {})", part(), part()});
      case 7:
      case 8: return binding(scope, depth);
      case 9: return fill({"([{}]{})", comparison(scope), part()});
      case 10: return fill({"(if {} then {} else {})", comparison(scope), part(), part()});
      case 11:
      case 12: scope.replicated = true; return "(!" + (one_in(6) ? meeting(scope) : part()) + ")";
      case 13: return call(scope);
      case 14: return meeting(scope);
      default: return prefixed(scope, depth);
    }
  }

  std::mt19937 random_;
  Timing timing_;
  int marks_ = 0;
};

}  // namespace

std::string random_model(std::uint32_t seed) { return Generator(seed).model(); }

}  // namespace nupi::test
