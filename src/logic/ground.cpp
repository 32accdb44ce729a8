// From the terms of properties to Formulas. Their queries are run for each value of the quantifiers above
// them.
#include <fmt/core.h>

#include <ranges>

#include "logic/formulas.hpp"
#include "logic/query_plan.hpp"
#include "program/operations.hpp"
#include "program/value_text.hpp"
#include "syntax/print.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMaxFormulas = 5'000'000;

class Grounder {
 public:
  Grounder(Formulas& formulas, const QueryPlan& plan)
      : formulas_(formulas),
        program_(*formulas.program),
        terms_(program_.model->terms),
        plan_(plan),
        calculator_(program_) {
    formulas_.ends = add(FormulaKind::Or, {add(FormulaKind::Done), add(FormulaKind::Deadlock)});
    fair_ = add(FormulaKind::EG, {add(FormulaKind::True)});
  }

  void add_fairness(const Fairness& fairness) {
    add_fairness(fairness.condition, fairness.goal, family_of(terms_, fairness).size());
  }

  void add_claim(const Property& property) {
    triggers_.clear();
    fair_starts_.clear();
    Claim claim{terms_.symbols[property.name], ground(property.formula, {})};
    for (const Trigger& trigger : triggers_)
      claim.premises.push_back({add(FormulaKind::Or, trigger.instances), failure_of(trigger)});
    if (!fair_starts_.empty()) {
      claim.premises.push_back({fair_, "no path is fair"});
      claim.premises.push_back(
          {add(FormulaKind::Or, fair_starts_), "no fair path starts where the property needs one"});
    }
    formulas_.claims.push_back(std::move(claim));
  }

 private:
  // Where a formula stands in its property.
  struct Context {
    // A trigger above it, or else a temporal operator, as the EX or EF that reaches what that looks at.
    struct Turn {
      FormulaKind kind;
      FormulaId trigger = 0;
    };
    bool positive = true;
    std::vector<Turn> route;  // Outermost first.
  };
  // The left side of a `->` or the range of a `forall`. It is idle only if all of its instances are.
  struct Trigger {
    ExprId source;
    std::vector<Context::Turn> route;
    std::vector<FormulaId> instances;
  };

  void add_fairness(ExprId condition, ExprId goal, std::size_t quantifiers) {
    if (quantifiers == 0) {
      formulas_.fairness.push_back(
          {condition == kNone ? add(FormulaKind::True) : ground(condition, {}), ground(goal, {})});
      return;
    }
    const Expr& quantifier = terms_.exprs[condition];
    for_each_value(quantifier,
                   [&] { add_fairness(terms_.ids(quantifier.operands)[1], goal, quantifiers - 1); });
  }

  [[nodiscard]] std::string failure_of(const Trigger& trigger) const {
    const Expr& expr = terms_.exprs[trigger.source];
    const std::string text = print_expr(terms_, terms_.ids(expr.operands)[0]);
    const auto turns = [&](FormulaKind kind) {
      return static_cast<std::size_t>(std::ranges::count(trigger.route, kind, &Context::Turn::kind));
    };
    if (is_quantifier(expr.kind)) return fmt::format("'{}' is empty", text);
    if (turns(FormulaKind::And) == trigger.route.size())
      return fmt::format("'{}' is false at the start", text);
    return fmt::format(
        "'{}' never holds{}", text,
        turns(FormulaKind::EF) == trigger.route.size() ? "" : " where the property looks for it");
  }

  // That the formula holds somewhere that the property looks from this context.
  FormulaId met_in(const Context& context, FormulaId id) {
    for (const auto& [kind, trigger] : context.route | std::views::reverse)
      id = kind == FormulaKind::And ? add(kind, {trigger, id}) : add(kind, {id});
    return id;
  }

  void need_room(std::size_t parts, ExprId source) const {
    if (formulas_.all.size() + parts <= kMaxFormulas) return;
    refuse_property(terms_.exprs[source], "formula-limit",
                    fmt::format("the properties unroll to more than the limit of {} parts", kMaxFormulas),
                    Fault::Limit);
  }

  FormulaId add(FormulaKind kind, std::vector<FormulaId> operands = {}, ExprId source = kNone,
                std::uint32_t index = 0) {
    if (source != kNone) need_room(1, source);
    const bool propositional =
        kind < FormulaKind::EX &&
        std::ranges::all_of(operands, [&](FormulaId id) { return formulas_[id].propositional; });
    formulas_.all.push_back({kind, std::move(operands), index, propositional, source, bindings_});
    return static_cast<FormulaId>(formulas_.all.size() - 1);
  }
  FormulaId constant(bool truth, ExprId source) {
    return add(truth ? FormulaKind::True : FormulaKind::False, {}, source);
  }
  [[nodiscard]] bool is(FormulaId id, bool truth) const {
    return formulas_[id].kind == (truth ? FormulaKind::True : FormulaKind::False);
  }

  Value evaluate(ExprId id) {
    const std::uint32_t query = plan_.query_of.at(id);
    if (!plan_.options.queries[query].holes.empty())
      refuse_property(terms_.exprs[id], "misplaced-form", "this must be a constant");
    return run_query(calculator_, program_.queries[query], *bindings_);
  }

  FormulaId ground(ExprId id, const Context& context) {
    const Expr& expr = terms_.exprs[id];
    if (is_quantifier(expr.kind)) return unroll(id, context);
    if (is_pattern_atom(expr.kind)) return add(FormulaKind::Seen, {}, id, watch(id));
    if (expr.kind == ExprKind::Done) return add(FormulaKind::Done, {}, id);
    if (expr.kind == ExprKind::Deadlock) return add(FormulaKind::Deadlock, {}, id);
    if (expr.kind == ExprKind::Count)
      refuse_property(expr, "wrong-kind", "a count is a number; compare it, as in 'count(Name) > 0'");
    if (const auto kind = operator_kind(terms_, expr))
      return *kind == FormulaKind::Implies ? imply(id, context) : combine(*kind, id, context);

    const std::uint32_t query = plan_.query_of.at(id);
    std::vector<FormulaId> holes;
    for (const ExprId hole : plan_.options.queries[query].holes) {
      const Expr& part = terms_.exprs[hole];
      holes.push_back(part.kind == ExprKind::Count
                          ? add(FormulaKind::Count, {}, hole, watch(terms_.ids(part.operands)[0]))
                          : ground(hole, {.positive = false}));
    }
    if (!holes.empty()) return add(FormulaKind::Computed, std::move(holes), id, query);
    return constant(need_truth(program_, calculator_.heap(), evaluate(id), id), id);
  }

  // A constant that decides `and` or `or` guards what follows it, as `i < N and at A(xs[i + 1])` needs.
  FormulaId combine(FormulaKind kind, ExprId id, Context context) {
    if (kind == FormulaKind::Not) context.positive = !context.positive;
    const bool gains_by_fairness =
        context.positive ? kind == FormulaKind::AF || kind == FormulaKind::AU : kind == FormulaKind::EG;
    if (gains_by_fairness && !formulas_.fairness.empty()) fair_starts_.push_back(met_in(context, fair_));
    if (kind >= FormulaKind::EX)
      context.route.push_back({kind <= FormulaKind::AX ? FormulaKind::EX : FormulaKind::EF});
    std::vector<FormulaId> operands;
    for (const ExprId operand : terms_.ids(terms_.exprs[id].operands)) {
      operands.push_back(ground(operand, context));
      if ((kind == FormulaKind::And || kind == FormulaKind::Or) &&
          is(operands.back(), kind == FormulaKind::Or))
        return constant(kind == FormulaKind::Or, id);
    }
    const bool is_constant =
        kind < FormulaKind::EX &&
        std::ranges::all_of(operands, [&](FormulaId part) { return is(part, true) || is(part, false); });
    if (is_constant)
      return constant(kind == FormulaKind::Not ? is(operands[0], false) : kind == FormulaKind::And, id);
    return add(kind, std::move(operands), id);
  }

  FormulaId imply(ExprId id, Context context) {
    const auto sides = terms_.ids(terms_.exprs[id].operands);
    const FormulaId trigger = ground(sides[0], {!context.positive, context.route});
    note_trigger(id, context, trigger);
    if (is(trigger, false)) return constant(true, id);
    if (!is(trigger, true)) context.route.push_back({FormulaKind::And, trigger});
    return add(FormulaKind::Implies, {trigger, ground(sides[1], context)}, id);
  }

  // Outer triggers come first, since they are the cause when inner ones are idle too.
  void note_trigger(ExprId source, const Context& context, FormulaId trigger) {
    if (!context.positive) return;
    auto known = std::ranges::find(triggers_, source, &Trigger::source);
    if (known == triggers_.end()) known = triggers_.insert(known, {source, context.route});
    if (!is(trigger, false)) known->instances.push_back(met_in(context, trigger));
  }

  FormulaId unroll(ExprId id, const Context& context) {
    const Expr& expr = terms_.exprs[id];
    std::vector<FormulaId> instances;
    for_each_value(expr, [&] { instances.push_back(ground(terms_.ids(expr.operands)[1], context)); });
    if (expr.kind == ExprKind::ForAll) note_trigger(id, {context.positive}, constant(!instances.empty(), id));
    return add(expr.kind == ExprKind::ForAll ? FormulaKind::And : FormulaKind::Or, std::move(instances), id);
  }

  // Calls `visit` with the quantifier's variable bound to each of its values.
  void for_each_value(const Expr& quantifier, const std::function<void()>& visit) {
    const ExprId range = terms_.ids(quantifier.operands)[0];
    const Value list = evaluate(range);
    const Heap& heap = calculator_.heap();
    if (!list.is_list())
      refuse_property(terms_.exprs[range], "wrong-kind",
                      "a quantifier needs a range or a list, but got " + describe(heap, list));
    need_room(heap.items(list).size(), range);
    std::vector<Binding> values;
    for (const Value item : heap.items(list)) {
      values.push_back({quantifier.target, {}, value_text(heap, item)});
      flatten(heap, item, values.back().value, [](NameId /*name*/) { return kNone; });
    }

    const auto outer = bindings_;
    for (Binding& value : values) {
      auto inner = std::make_shared<std::vector<Binding>>(*outer);
      inner->push_back(std::move(value));
      bindings_ = std::move(inner);
      visit();
    }
    bindings_ = outer;
  }

  WatchId watch(ExprId atom) {
    const Expr& expr = terms_.exprs[atom];
    const bool names_definition = expr.kind == ExprKind::At || expr.kind == ExprKind::Entered;
    const Watch wanted{
        expr.kind, names_definition ? expr.target : kNone,
        Pattern(terms_, atom, calculator_.heap(), [&](ExprId leaf) { return evaluate(leaf); })};
    const auto [entry, is_new] =
        watch_ids_.try_emplace(wanted, static_cast<WatchId>(formulas_.watches.size()));
    if (is_new) formulas_.watches.push_back(wanted);
    return entry->second;
  }

  Formulas& formulas_;
  const Program& program_;
  const Terms& terms_;
  const QueryPlan& plan_;
  Calculator calculator_;
  std::shared_ptr<const std::vector<Binding>> bindings_ = std::make_shared<std::vector<Binding>>();
  std::map<Watch, WatchId> watch_ids_;
  FormulaId fair_ = 0;  // A fair path starts here.
  // Of the claim under way.
  std::vector<Trigger> triggers_;
  std::vector<FormulaId> fair_starts_;
};

}  // namespace

Formulas ground(const std::shared_ptr<const Model>& model, std::span<const Property> properties) {
  // Where fairness has no bearing, its events would split the states for nothing.
  std::span<const Fairness> constraints;
  for (const Property& property : properties) {
    walk_expr(model->terms, property.formula, [&](ExprId id) {
      const ExprKind kind = model->terms.exprs[id].kind;
      if (kind == ExprKind::EG || kind == ExprKind::AF || kind == ExprKind::AU) constraints = model->fairness;
    });
  }

  const QueryPlan plan = plan_queries(*model, properties, constraints);
  Formulas formulas{compile(model, plan.options)};
  Grounder grounder(formulas, plan);
  for (const Fairness& fairness : constraints) grounder.add_fairness(fairness);
  for (const Property& property : properties) grounder.add_claim(property);
  return formulas;
}

}  // namespace nupi
