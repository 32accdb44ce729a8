#include "syntax/print.hpp"

#include <fmt/core.h>

#include <map>
#include <random>

#include "analysis/models.hpp"
#include "analysis/show.hpp"
#include "syntax/walk.hpp"

namespace nupi::test {
namespace {

std::string reprinted(const std::string& process, const PrintOptions& options = {}) {
  const Model model = model_of("def P(u, v) = " + process + " def Q = 0");
  return print_process(model.terms, model.definitions[0].body, options);
}

TEST_CASE("brackets that matter stay") {
  const std::string text =
      GENERATE("(a<> | b<>) + c<>", "(c(x).Q) ; print<x>", "!c(x).(Q ; print<x>)", "(!c(x).Q) ; print<x>",
               "!c(x).Q ; Q", "(Q ; Q) ; Q", "if u then (if v then Q) else Q", "if u then if v then Q else Q",
               "Q(x).0", "tau@1", "c<(u > v), not (u = v) and v>",
               "c<u - (v - 1), (u + v) * 2, -(u * v), (-u)[0], (if u then 1 else 2) + 1>",
               R"(c<"a\"\\\n", 2.0, 1e+20, [1..3], [x for x in 1..u if x > 1]>)", "[(u < v) = true] Q");
  CHECK(reprinted(text) == text);
}

TEST_CASE("other brackets go") {
  CHECK(reprinted("((a<>.(b<>.(0))) | (Q))") == "a<>.b<> | Q");
  CHECK(reprinted("c<((u * v) + (1)), (u - v) - 1>") == "c<u * v + 1, u - v - 1>");
  CHECK(reprinted("c(x).(Q ; (Q ; x<>))") == "c(x).Q ; Q ; x<>");
  CHECK(reprinted("new x.tau.[x != u]'x<v>", {Notation::Unicode}) == "(νx) τ.[x ≠ u] x⟨v⟩");
}

TEST_CASE("long terms break at their operators") {
  CHECK(reprinted("request(x).(if x = u then accept<x>.Q else refuse<x>.Q | logged<x, v>)", {.width = 40}) ==
        "request(x).(\n"
        "  if x = u then accept<x>.Q\n"
        "  else refuse<x>.Q\n"
        "  | logged<x, v>)");
}

TEST_CASE("values take the place of free variables and are not captured") {
  const Model model = model_of("def P(u, v) = u(x).(new x') tau@v.x<u, x', 1 - v, v[0]>");
  const Terms& terms = model.terms;
  const PrintOptions options{
      .value_of = [&](BinderId id) { return terms.symbols[terms.binders[id].name] == "u" ? "x[1]" : "-2"; }};
  const ProcessId body = model.definitions[0].body;
  CHECK(print_process(terms, body, options) == "x[1](x'').(new x') tau@(-2).x''<x[1], x', 1 - -2, (-2)[0]>");
  CHECK(print_prefix(terms, body, options) == "x[1](x'')");
}

TEST_CASE("users' text stays text in LaTeX") {
  CHECK(reprinted(R"(my_c'<"\\end{x}%">)", {Notation::Latex}) ==
        R"(\overline{\textit{my\_c}}'\langle \texttt{\symbol{34}\symbol{92}\symbol{92}end\symbol{123}x)"
        R"(\symbol{125}\symbol{37}\symbol{34}}\rangle )");
}

// Writes random terms with every bracket in place.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string process(int depth) {
    if (depth == 0) return expand(pick({"0", "Q", "N<E>", "N(N)", "Q(N).0", "tau@1"}), 0);
    return expand(pick({"(P | P)", "(P + P)", "(P ; P)", "(P ; P)", "(N(N).P)", "(N[E]<E, E>.P)",
                        "(tau@1. P)", "(tau@(E).P)", "(after(E).P)", "(draw N ~ normal(E, E).P)",
                        "((new N @ E) P)", "(!tau.P)", "([E = E] P)", "(if E then P)", "(if E then P else P)",
                        "(let N = E in P)", "(par N in E..E: P)", "(sum N in E: P)", "P"}),
                  depth - 1);
  }

 private:
  std::string expr(int depth) {
    if (depth == 0) return expand(pick({"N", "1", "2.5", "true", "now", "\"t\""}), 0);
    return expand(pick({"(E or E)", "(E and E)", "(not E)", "(E > E)", "(E != E)", "(E ++ E)", "(E - E)",
                        "(E div E)", "(-E)", "(E[E])", "[E, E]", "[E..E]", "[E for N in E if E]", "min(E, E)",
                        "(if E then E else E)", "(let N = E in E)", "E"}),
                  depth - 1);
  }

  std::string expand(std::string_view pattern, int depth) {
    std::string text;
    for (const char c : pattern) {
      if (c == 'P') {
        text += process(random_() % 4 == 0 ? 0 : depth);
      } else if (c == 'E') {
        text += expr(static_cast<int>(random_() % (std::min(depth, 2) + 1)));
      } else {
        text += c == 'N' ? pick({"x", "y", "z"}) : std::string_view(&c, 1);
      }
    }
    return text;
  }

  std::string_view pick(std::initializer_list<std::string_view> options) {
    return std::data(options)[random_() % options.size()];
  }

  std::mt19937 random_;
};

// The tree as a flat list with arities, which needs no brackets. Binders are numbered in the order of their
// first use.
class Shape {
 public:
  explicit Shape(const Model& model) : terms_(model.terms) {
    walk_process(terms_, model.definitions[0].body, [&](ProcessId id) {
      const Process& process = terms_.processes[id];
      text += fmt::format("P{}/{} ", static_cast<int>(process.kind), process.parts.size);
      for (const BinderId binder : terms_.ids(process.binders)) variable(binder);
      expr(process.subject);
      for (const ExprId argument : terms_.ids(process.arguments)) expr(argument);
    });
  }

  std::string text;

 private:
  void expr(ExprId id) {
    if (id == kNone) return;
    const Expr& node = terms_.exprs[id];
    const auto operands = terms_.ids(node.operands);
    // `(a - b) - c` and `a - b - c` are one term, as are `else (if ...)` and `else if ...`.
    for (std::size_t i = 0; i < operands.size(); ++i) {
      expr(operands[i]);
      if (node.kind != ExprKind::Chain || i == 0) continue;
      text += fmt::format("op{} ", static_cast<int>(terms_.operators(node)[i - 1].kind));
    }
    if (node.kind == ExprKind::Chain) return;
    for (std::size_t i = 0; i < (node.kind == ExprKind::If ? operands.size() / 2 : 1); ++i) {
      text += fmt::format("E{}/{}:{}:{} ", static_cast<int>(node.kind),
                          node.kind == ExprKind::If ? 3 : operands.size(),
                          node.name == kNone ? "" : terms_.symbols[node.name], node.real);
    }
    if (node.kind == ExprKind::Variable || binds_target(node.kind)) variable(node.target);
  }

  void variable(BinderId id) {
    text += fmt::format("#{} ", numbers_.emplace(id, numbers_.size()).first->second);
  }

  const Terms& terms_;
  std::map<BinderId, std::size_t> numbers_;
};

TEST_CASE("random terms load again as the same tree") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const std::string text = "def R = " + Generator(seed).process(4) + " def Q = 0";
    const Model model = model_of(text);
    const std::string printed = show(model, seed % 2 == 0 ? Notation::Text : Notation::Unicode);
    INFO(text << "\n" << printed);
    REQUIRE(Shape(model_of(printed)).text == Shape(model).text);
  }
}

}  // namespace
}  // namespace nupi::test
