#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"
#include "syntax/print.hpp"

namespace nupi {
namespace {

bool may_equal(Atom a, Atom b) {
  if (a.is(Sort::Unknown) || b.is(Sort::Unknown)) return true;
  if (a.is(Sort::Setting) || b.is(Sort::Setting)) return !a.is(Sort::Private) && !b.is(Sort::Private);
  return a == b || (a.lists > 0 && b.lists > 0);
}

struct Side {
  const Expr* expr = nullptr;
  std::span<const Atom> atoms;

  [[nodiscard]] bool is_variable() const { return expr->kind == ExprKind::Variable; }
  [[nodiscard]] bool is_public() const { return expr->kind == ExprKind::Public; }
  [[nodiscard]] bool is_literal() const { return is_public() || expr->kind <= ExprKind::Text; }
  [[nodiscard]] bool is_private() const {
    return !atoms.empty() && std::ranges::all_of(atoms, [](Atom atom) { return atom.is(Sort::Private); });
  }
  // It is the very variable that a `new` binds.
  [[nodiscard]] bool is_fresh() const {
    return is_variable() && atoms.front() == Atom{Sort::Private, expr->target};
  }
};

// No values at all means that the code never runs, which is another warning's business.
bool may_equal(const Side& a, const Side& b) {
  return a.atoms.empty() || b.atoms.empty() || std::ranges::any_of(a.atoms, [&](Atom x) {
           return std::ranges::any_of(b.atoms, [&](Atom y) { return may_equal(x, y); });
         });
}

class ComparisonChecker {
 public:
  ComparisonChecker(const Model& model, const Usage& usage, const NameFlow& flow, Diagnostics& diagnostics)
      : terms_(model.terms),
        usage_(usage),
        flow_(flow),
        diagnostics_(diagnostics),
        dispatches_(terms_.binders.size()) {}

  void run() {
    for (const Process& process : terms_.processes) {
      if (process.kind == ProcessKind::If && process.next != kNone &&
          terms_.processes[process.next].kind != ProcessKind::Nil)
        two_way_.insert(process.subject);
    }
    for (const auto& comparison : flow_.comparisons) {
      const auto [subject, other] = sides_of(comparison);
      if (!subject.is_variable()) continue;
      const bool has_names =
          std::ranges::any_of(subject.atoms, [](Atom atom) { return atom.is(Sort::Public); });
      if (may_equal(subject, other) || (two_way_.contains(comparison.id) && other.is_public() && has_names))
        dispatches_[subject.expr->target] = true;
      if (other.is_public()) tested_.emplace(subject.expr->target, other.expr->name);
    }
    for (const auto& comparison : flow_.comparisons) {
      const auto [subject, other] = sides_of(comparison);
      if (!may_equal(subject, other)) check(terms_.exprs[comparison.id], subject, other);
    }
  }

 private:
  // The side that is being tested comes first.
  [[nodiscard]] std::pair<Side, Side> sides_of(const NameFlow::Comparison& comparison) const {
    const auto operands = terms_.ids(terms_.exprs[comparison.id].operands);
    const Side left{&terms_.exprs[operands[0]], flow_.solver.atoms(comparison.left)};
    const Side right{&terms_.exprs[operands[1]], flow_.solver.atoms(comparison.right)};
    const auto rank = [](const Side& side) {
      return std::tuple(side.is_private(), side.is_variable(), side.is_public());
    };
    return rank(left) < rank(right) ? std::pair(right, left) : std::pair(left, right);
  }

  void check(const Expr& test, const Side& subject, const Side& other) {
    // What follows from the flow alone may be no more than a case that this model leaves unused.
    const bool trusts_flow = usage_.closed && usage_.is_own(test.span);
    if (subject.is_private()) {
      const bool is_plain = subject.is_fresh() && (other.is_literal() || other.is_fresh());
      if (!is_plain && (!trusts_flow || other.is_private())) return;
      report(test, fmt::format("{} is a name made by 'new', which differs from every other value",
                               text_of(subject)))
          .notes.push_back({"it is made here; a value must be received, as it cannot be assigned to a name",
                            terms_.binders[subject.atoms.front().id].span});
    } else if (subject.is_public() && other.is_literal()) {
      report(test, fmt::format("nothing binds {}, so it is a constant", text_of(subject)));
    } else if (trusts_flow && subject.is_variable()) {
      const bool misspelt = other.is_public() && check_spelling(subject, *other.expr);
      if (!misspelt && dispatches_[subject.expr->target]) return;
      report(test, fmt::format("{} only ever holds {}", text_of(subject), describe(subject.atoms)));
    }
  }

  bool check_spelling(const Side& subject, const Expr& constant) {
    const std::string& name = terms_.symbols[constant.name];
    const auto near = std::ranges::find_if(subject.atoms, [&](Atom atom) {
      return atom.is(Sort::Public) && !tested_.contains({subject.expr->target, atom.id}) &&
             is_near_miss(name, terms_.symbols[atom.id]);
    });
    if (near == subject.atoms.end()) return false;
    if (usage_.publics[near->id].count < usage_.publics[constant.name].count) {
      report_near_miss(diagnostics_, usage_.publics[near->id].first, terms_.symbols[near->id], name);
    } else {
      report_near_miss(diagnostics_, constant.span, name, terms_.symbols[near->id]);
    }
    return true;
  }

  [[nodiscard]] std::string describe(std::span<const Atom> atoms) const {
    std::set<std::string> kinds;
    for (const Atom atom : atoms) kinds.insert(describe(atom));
    return fmt::format("{}", fmt::join(kinds, " or "));
  }

  [[nodiscard]] std::string describe(Atom atom) const {
    if (atom.lists > 0) return "a list";
    switch (atom.sort) {
      case Sort::Public:
        return fmt::format("'{}{}'", terms_.symbols[atom.id], atom.indexes > 0 ? "[...]" : "");
      case Sort::Private: return "a private name";
      case Sort::Number: return "a number";
      case Sort::Text: return "a text";
      case Sort::Boolean: return "true or false";
      default: return "a param's value";
    }
  }

  [[nodiscard]] std::string text_of(const Side& side) const {
    return fmt::format("'{}'", print_expr(terms_, static_cast<ExprId>(side.expr - terms_.exprs.data())));
  }

  Diagnostic& report(const Expr& test, const std::string& reason) {
    const bool equal = terms_.operators(test).front().kind == OperatorKind::Equal;
    return report_warning(diagnostics_, "never-matches", test.span,
                          fmt::format("this is {}: {}", equal ? "never true" : "always true", reason));
  }

  const Terms& terms_;
  const Usage& usage_;
  const NameFlow& flow_;
  Diagnostics& diagnostics_;
  std::vector<bool> dispatches_;  // By binder: some test of it can match, so the others are further cases.
  std::set<std::pair<BinderId, Symbol>> tested_;
  std::set<ExprId> two_way_;  // The tests of an `if` whose `else` is the case for all other names.
};

}  // namespace

void warn_of_comparisons(const Model& model, const Usage& usage, const NameFlow& flow,
                         Diagnostics& diagnostics) {
  ComparisonChecker(model, usage, flow, diagnostics).run();
}

}  // namespace nupi
