#include "experiment/measures.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "program/operations.hpp"
#include "program/sites.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMaxGauges = 1'000'000;

bool is_atom(ExprKind kind) { return kind >= ExprKind::At && kind <= ExprKind::Did; }
bool is_statistic(ExprKind kind) { return kind >= ExprKind::MeanSent && kind <= ExprKind::MaxSent; }

// Before the model is compiled: splits each measure into queries, and says what the machine must show.
class Planner {
 public:
  Planner(const Model& model, CompileOptions& options)
      : model_(model), terms_(model.terms), options_(options), looks_(terms_.exprs.size()) {}

  void plan_measure(ExprId id) {
    find_looks(id);
    plan(id);
  }

  // The place in CompileOptions::queries of each expression that is one.
  std::map<ExprId, std::size_t> queries;

 private:
  bool find_looks(ExprId id) {
    bool looks = is_formula_only(terms_.exprs[id].kind);
    for (const ExprId operand : terms_.ids(terms_.exprs[id].operands)) looks |= find_looks(operand);
    return looks_[id] = looks;
  }

  // A query gets all its arguments first, so it cannot hold what binds a variable for an atom, nor what may
  // pass over a part that has no value.
  [[nodiscard]] bool is_gauge(ExprId id) const {
    const Expr& expr = terms_.exprs[id];
    const bool is_logic = expr.kind == ExprKind::Chain && terms_.operators(expr)[0].kind <= OperatorKind::And;
    return looks_[id] &&
           (is_formula_only(expr.kind) || binds_target(expr.kind) || expr.kind == ExprKind::If || is_logic);
  }

  void plan(ExprId id, BinderId captured = kNone) {
    const Expr& expr = terms_.exprs[id];
    if (!is_gauge(id)) {
      Query query{id};
      std::set<BinderId> known;
      gather(id, query, known);
      for (const ExprId hole : query.holes) plan(hole);
      queries[id] = options_.queries.size();
      options_.queries.push_back(std::move(query));
    } else if (is_atom(expr.kind)) {
      watch_atom(model_, id, options_);
      for (const ExprId leaf : pattern_leaves(terms_, id, captured)) plan(leaf);
    } else {
      for (const ExprId operand : terms_.ids(expr.operands))
        plan(operand, is_statistic(expr.kind) ? expr.target : kNone);
    }
  }

  void gather(ExprId id, Query& query, std::set<BinderId>& known) const {
    const Expr& expr = terms_.exprs[id];
    if (is_gauge(id)) {
      query.holes.push_back(id);
      return;
    }
    if (binds_target(expr.kind)) known.insert(expr.target);
    if (expr.kind == ExprKind::Variable && known.insert(expr.target).second)
      query.variables.push_back(expr.target);
    for (const ExprId operand : terms_.ids(expr.operands)) gather(operand, query, known);
  }

  const Model& model_;
  const Terms& terms_;
  CompileOptions& options_;
  std::vector<bool> looks_;  // Whether an expression has a part that looks at the run.
};

// After it is compiled, when the params are known: builds the gauges.
class Builder {
 public:
  Builder(Measures& measures, const Planner& planner, const CompileOptions& options)
      : out_(measures), terms_(measures.model().terms), planner_(planner), options_(options) {}

  GaugeId build(ExprId id) {
    const Expr& expr = terms_.exprs[id];
    const auto operands = terms_.ids(expr.operands);
    if (expr.kind == ExprKind::Variable) return bound_.at(expr.target);
    if (const auto query = planner_.queries.find(id); query != planner_.queries.end())
      return build_query(query->second);
    if (expr.kind == ExprKind::Let) {
      bound_[expr.target] = build(operands[0]);
      return build(operands[1]);
    }
    Gauge gauge{expr.kind, id};
    if (is_atom(expr.kind)) {
      gauge.index = watch(id);
    } else if (expr.kind >= ExprKind::Count && expr.kind <= ExprKind::MaxSent) {
      gauge.expr = operands[0];
      gauge.index = watch(operands[0], is_statistic(expr.kind) ? expr.target : kNone);
    } else if (binds_target(expr.kind)) {
      gauge.parts = unroll(expr);
    } else {
      for (const ExprId operand : operands) gauge.parts.push_back(build(operand));
    }
    if (expr.kind >= ExprKind::Ever && expr.kind <= ExprKind::TimeAverage) {
      gauge.index = static_cast<std::uint32_t>(out_.histories.size());
      out_.histories.push_back(static_cast<GaugeId>(out_.gauges.size()));
    }
    return add(std::move(gauge));
  }

 private:
  GaugeId add(Gauge gauge) {
    if (out_.gauges.size() == kMaxGauges) {
      const auto message = fmt::format("the measures unroll into more than {} parts", kMaxGauges);
      out_.fail(gauge.expr, ValueError("measure-limit", message, Fault::Limit));
    }
    out_.gauges.push_back(std::move(gauge));
    return static_cast<GaugeId>(out_.gauges.size() - 1);
  }

  GaugeId build_query(std::size_t number) {
    const Query& query = options_.queries[number];
    Gauge gauge{Gauge::kQuery, query.expression, out_.program->queries[number]};
    for (const BinderId variable : query.variables) gauge.parts.push_back(bound_.at(variable));
    for (const ExprId hole : query.holes) gauge.parts.push_back(build(hole));
    return add(std::move(gauge));
  }

  std::vector<GaugeId> unroll(const Expr& expr) {
    const auto operands = terms_.ids(expr.operands);
    const bool is_list = expr.kind == ExprKind::Comprehension;
    const ExprId source = operands[is_list ? 1 : 0];
    std::vector<Value> items;
    try {
      const Value list = constant(build(source), source);
      const auto span = need_list(out_.calculator->heap(), list, "'in'");
      items.assign(span.begin(), span.end());
    } catch (const ValueError& error) {
      out_.fail(source, error);
    }
    std::vector<GaugeId> parts;
    for (const Value item : items) {
      bound_[expr.target] = add({.expr = source, .constant = item});
      if (operands.size() > 2) parts.push_back(build(operands[2]));
      parts.push_back(build(operands[is_list ? 0 : 1]));
    }
    return parts;
  }

  Value constant(GaugeId id, ExprId needed_by) {
    const Gauge& gauge = out_.gauges[id];
    if (gauge.kind == Gauge::kConstant) return gauge.constant;
    if (gauge.kind != Gauge::kQuery) {
      out_.fail(needed_by, ValueError("not-constant",
                                      "a pattern or range in a measure is fixed before the run starts, so it "
                                      "cannot depend on the run"));
    }
    std::vector<Value> arguments;
    arguments.reserve(gauge.parts.size());
    for (const GaugeId part : gauge.parts) arguments.push_back(constant(part, needed_by));
    return out_.calculator->held.emplace_back(out_.calculator->call(gauge.index, arguments));
  }

  // Equal patterns share a watch. A plain count needs none, since the machine keeps it.
  std::uint32_t watch(ExprId atom, BinderId captured = kNone) {
    const Expr& expr = terms_.exprs[atom];
    const auto evaluate = [&](ExprId leaf) { return constant(build(leaf), leaf); };
    Pattern pattern(terms_, atom, out_.calculator->heap(), evaluate, captured);
    if (expr.kind == ExprKind::At && pattern.takes_any_values()) return kNone;

    const bool is_offer = expr.kind == ExprKind::CanSend || expr.kind == ExprKind::CanReceive;
    std::vector<WatchedPattern>& list = expr.kind == ExprKind::At ? out_.heads
                                        : is_offer                ? out_.offers
                                                                  : out_.events;
    const DefinitionId definition = expr.kind <= ExprKind::Entered ? expr.target : kNone;
    const auto [entry, is_new] =
        watches_.try_emplace({expr.kind, definition, pattern}, static_cast<std::uint32_t>(list.size()));
    if (!is_new) return entry->second;
    if (is_offer) {
      out_.offer_index.add(definition, pattern.without_values(), entry->second);
    } else {
      (expr.kind == ExprKind::At ? out_.head_index : out_.event_index)
          .add(definition, pattern, entry->second);
    }
    list.push_back({definition, std::move(pattern), atom, captured != kNone});
    return entry->second;
  }

  Measures& out_;
  const Terms& terms_;
  const Planner& planner_;
  const CompileOptions& options_;
  std::map<BinderId, GaugeId> bound_;
  std::map<std::tuple<ExprKind, DefinitionId, Pattern>, std::uint32_t> watches_;
};

// The patterns on whose tallies a gauge depends, if it is small and depends on nothing else.
std::optional<std::set<WatchedPattern*>> sources_of(Measures& measures, GaugeId top) {
  constexpr std::size_t kMostParts = 64;
  std::set<WatchedPattern*> sources;
  std::vector<GaugeId> parts{top};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Gauge& gauge = measures.gauges[parts[i]];
    const ExprKind kind = gauge.kind;
    if ((kind == ExprKind::At || kind == ExprKind::Count) && gauge.index != kNone) {
      sources.insert(&measures.heads[gauge.index]);
    } else if (kind == ExprKind::Did || kind == ExprKind::Entered || kind == ExprKind::Events ||
               is_statistic(kind)) {
      sources.insert(&measures.events[gauge.index]);
    } else if (kind == Gauge::kQuery
                   ? might_read_now(measures.model().terms, gauge.expr, true)
                   : is_formula_only(kind) && kind != ExprKind::Implies && !binds_target(kind)) {
      return std::nullopt;
    }
    if (parts.size() + gauge.parts.size() > kMostParts) return std::nullopt;
    parts.insert(parts.end(), gauge.parts.begin(), gauge.parts.end());
  }
  return sources;
}

}  // namespace

Measures::Measures(const std::shared_ptr<const Model>& model, CompileOptions options) {
  if (model->measures.empty() && model->extra_measures.empty()) {
    program = compile(model, options);
    return;
  }
  Planner planner(*model, options);
  for (const Measure& measure : model->measures) planner.plan_measure(measure.value);
  for (const Measure& condition : model->extra_measures) planner.plan_measure(condition.value);
  program = compile(model, options);
  calculator.emplace(*program);
  Builder builder(*this, planner, options);
  for (const Measure& measure : model->measures) roots.push_back(builder.build(measure.value));
  for (const Measure& condition : model->extra_measures) stop = builder.build(condition.value);
  for (const GaugeId history : histories) {
    if (const auto sources = sources_of(*this, gauges[history].parts[0])) {
      for (WatchedPattern* const source : *sources) source->histories.push_back(history);
    } else {
      restless.push_back(history);
    }
  }
}

void Measures::fail(ExprId at, const ValueError& error) const {
  throw RunError(error, model().terms.exprs[at].span, "");
}

}  // namespace nupi
