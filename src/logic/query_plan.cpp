#include "logic/query_plan.hpp"

#include "syntax/walk.hpp"

namespace nupi {
namespace {

class Planner {
 public:
  explicit Planner(const Model& model) : result{state_options(model)}, model_(model), terms_(model.terms) {}

  void plan(ExprId id) {
    if (id == kNone) return;
    const Expr& expr = terms_.exprs[id];
    const auto operands = terms_.ids(expr.operands);
    if (is_quantifier(expr.kind)) {
      add_query(operands[0]);
      scope_.push_back(expr.target);
      plan(operands[1]);
      scope_.pop_back();
    } else if (is_pattern_atom(expr.kind)) {
      watch_atom(model_, id, result.options);
      for (const ExprId leaf : pattern_leaves(terms_, id)) add_query(leaf);
    } else if (is_formula_only(expr.kind) || operator_kind(terms_, expr)) {
      for (const ExprId operand : operands) plan(operand);
    } else {
      add_query(id);
    }
  }

  void plan(const Fairness& fairness) {
    plan(fairness.condition);
    for (const ExprId quantifier : family_of(terms_, fairness))
      scope_.push_back(terms_.exprs[quantifier].target);
    plan(fairness.goal);
    scope_.clear();
  }

  QueryPlan result;

 private:
  void add_query(ExprId id) {
    Query query{id, scope_};
    find_holes(id, query.holes);
    for (const ExprId hole : query.holes) plan(hole);
    result.query_of[id] = static_cast<std::uint32_t>(result.options.queries.size());
    result.options.queries.push_back(std::move(query));
  }

  void find_holes(ExprId id, std::vector<ExprId>& holes) {
    const Expr& expr = terms_.exprs[id];
    if (expr.kind == ExprKind::Now) {
      refuse_property(
          expr, "misplaced-form",
          "a property cannot read the clock; send 'now' in a message, and look at that with 'did'");
    }
    if (is_formula_only(expr.kind)) {
      holes.push_back(id);
      return;
    }
    const std::size_t before = holes.size();
    for (const ExprId operand : terms_.ids(expr.operands)) find_holes(operand, holes);
    if (expr.kind != ExprKind::Let && expr.kind != ExprKind::Comprehension) return;
    for (const ExprId hole : std::span(holes).subspan(before)) {
      walk_expr(terms_, hole, [&](ExprId part) {
        const Expr& use = terms_.exprs[part];
        if (use.kind != ExprKind::Variable || use.target != expr.target) return;
        refuse_property(
            use, "misplaced-form",
            "in a property, only the variables of 'forall' and 'exists' can stand inside an atom");
      });
    }
  }

  const Model& model_;
  const Terms& terms_;
  std::vector<BinderId> scope_;
};

}  // namespace

void refuse_property(const Expr& at, const char* code, const std::string& message, Fault fault) {
  throw RunError(ValueError(code, message, fault), at.span, "");
}

std::optional<FormulaKind> operator_kind(const Terms& terms, const Expr& expr) {
  if (expr.kind == ExprKind::Not) return FormulaKind::Not;
  if (expr.kind >= ExprKind::Implies && expr.kind <= ExprKind::AU) {
    return static_cast<FormulaKind>(static_cast<int>(expr.kind) - static_cast<int>(ExprKind::Implies) +
                                    static_cast<int>(FormulaKind::Implies));
  }
  if (expr.kind != ExprKind::Chain || terms.operators(expr)[0].kind > OperatorKind::And) return std::nullopt;
  return terms.operators(expr)[0].kind == OperatorKind::And ? FormulaKind::And : FormulaKind::Or;
}

std::vector<ExprId> family_of(const Terms& terms, const Fairness& fairness) {
  const std::vector<ExprId> quantifiers = leading_foralls(terms, fairness.condition);
  bool is_used = false;
  walk_expr(terms, fairness.goal, [&](ExprId id) {
    const Expr& use = terms.exprs[id];
    const auto binds = [&](ExprId quantifier) { return terms.exprs[quantifier].target == use.target; };
    is_used |= use.kind == ExprKind::Variable && std::ranges::any_of(quantifiers, binds);
  });
  return is_used ? quantifiers : std::vector<ExprId>();
}

CompileOptions state_options(const Model& model) {
  CompileOptions options;
  const auto watch_heads = [&](ExprId root) {
    walk_expr(model.terms, root, [&](ExprId id) {
      if (model.terms.exprs[id].kind == ExprKind::At) watch_atom(model, id, options);
    });
  };
  for (const Measure& measure : model.measures) watch_heads(measure.value);
  options.looked_at.clear();  // What a measure counts is kept, but its patterns do not tell states apart.
  for (const Property& property : model.properties) watch_heads(property.formula);
  for (const Fairness& fairness : model.fairness) {
    watch_heads(fairness.condition);
    watch_heads(fairness.goal);
  }
  return options;
}

QueryPlan plan_queries(const Model& model, std::span<const Property> properties,
                       std::span<const Fairness> constraints) {
  Planner planner(model);
  for (const Property& property : properties) planner.plan(property.formula);
  for (const Fairness& fairness : constraints) planner.plan(fairness);
  return std::move(planner.result);
}

}  // namespace nupi
