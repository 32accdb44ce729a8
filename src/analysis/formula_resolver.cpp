// Resolves the forms that only formulas have, and checks that each stands where it has a meaning. Variables,
// params and functions are left to the Resolver.
#include <algorithm>
#include <array>
#include <set>

#include "analysis/flags.hpp"
#include "analysis/formulas.hpp"
#include "analysis/head.hpp"
#include "analysis/public_names.hpp"
#include "analysis/report.hpp"
#include "syntax/flag.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

// Each place allows less than the one before.
enum class Place : std::uint8_t {
  Logic,     // Under connectives alone, where a temporal operator may stand.
  Quantity,  // Where a truth value or a number must stand, and so `done` is the atom.
  Value,     // Where a name may stand too.
};

bool needs_history(ExprKind kind) {
  return (kind >= ExprKind::Events && kind <= ExprKind::TimeAverage) || kind == ExprKind::Steps;
}

bool may_be_name(const Expr& expr) {
  constexpr std::array kKinds{ExprKind::Identifier,  ExprKind::Variable, ExprKind::Param,
                              ExprKind::Public,      ExprKind::Apply,    ExprKind::FunctionCall,
                              ExprKind::BuiltinCall, ExprKind::Index};
  return std::ranges::find(kKinds, expr.kind) != kKinds.end();
}

}  // namespace

class FormulaResolver {
 public:
  FormulaResolver(Resolver& resolver, Model& model, Diagnostics& diagnostics)
      : resolver_(resolver),
        model_(model),
        terms_(model.terms),
        diagnostics_(diagnostics),
        names_(model, diagnostics) {
    for (const char* word : {"done", "deadlock", "steps", "true", "false"}) words_.add(word);
    for (const Param& param : model.params) words_.add(terms_.symbols[param.name]);
    for (const Property& property : model.properties) formula_names_.insert(property.name);
    for (const Measure& measure : model.measures) formula_names_.insert(measure.name);
  }

  void resolve_formula(ExprId id) {
    in_measure_ = false;
    if (id != kNone) resolve(id, Place::Logic);
  }

  // In `forall i in 1..N: f => g`, the variable reaches g too.
  void resolve_fairness(const Fairness& fairness) {
    resolve_formula(fairness.condition);
    const std::size_t scope = resolver_.open_scope();
    for (const ExprId quantifier : leading_foralls(terms_, fairness.condition))
      resolver_.bind(terms_.exprs[quantifier].target);
    resolve_formula(fairness.goal);
    resolver_.close_scope(scope);
  }

  void resolve_measure(ExprId id) {
    in_measure_ = true;
    if (id != kNone) resolve(id, Place::Quantity);
  }

 private:
  void resolve(ExprId id, Place place);
  [[nodiscard]] Place place_of_operand(const Expr& expr, std::size_t operand, Place place) const;
  void check_place(const Expr& expr, Place place);
  void resolve_word(Expr& word, Place place);
  void report_stray_name(const Expr& name);
  void resolve_binder(const Expr& expr, Place place);
  void resolve_call_pattern(Expr& atom, std::string_view word);
  void require_head(const Expr& atom, std::string_view word);
  void resolve_channel_pattern(const Expr& atom);
  void resolve_statistic(const Expr& statistic);
  void resolve_pattern(ExprId id);
  void warn_of_unknown_values(ExprId id);
  [[nodiscard]] bool stands_alone(BinderId variable, ExprId pattern) const;

  Resolver& resolver_;
  const Model& model_;
  Terms& terms_;
  Diagnostics& diagnostics_;
  PublicNames names_;
  Speller words_;
  std::set<Symbol> formula_names_;
  std::set<DefinitionId> with_head_;
  bool in_measure_ = false;
};

void FormulaResolver::resolve(ExprId id, Place place) {
  Expr& expr = terms_.exprs[id];
  const auto operands = terms_.ids(expr.operands);
  if (expr.kind == ExprKind::Identifier) resolve_word(expr, place);
  if (expr.kind == ExprKind::Apply) resolver_.resolve_application(expr);
  check_place(expr, place);
  switch (expr.kind) {
    case ExprKind::At:
      if (!is_flag(terms_, expr)) {
        resolve_call_pattern(expr, "at");
      } else if (expr.target != kNone) {
        require_head(expr, terms_.symbols[expr.name]);
      }
      break;
    case ExprKind::Entered: resolve_call_pattern(expr, "entered"); break;
    case ExprKind::Count: resolve_call_pattern(terms_.exprs[operands[0]], "count"); break;
    case ExprKind::CanSend:
    case ExprKind::CanReceive:
    case ExprKind::Did: resolve_channel_pattern(expr); break;
    case ExprKind::MeanSent:
    case ExprKind::SumSent:
    case ExprKind::MinSent:
    case ExprKind::MaxSent: resolve_statistic(expr); break;
    case ExprKind::ForAll:
    case ExprKind::Exists:
    case ExprKind::Comprehension:
    case ExprKind::Let: resolve_binder(expr, place); break;
    default:
      for (std::size_t i = 0; i < operands.size(); ++i)
        resolve(operands[i], place_of_operand(expr, i, place));
  }
}

Place FormulaResolver::place_of_operand(const Expr& expr, std::size_t operand, Place place) const {
  const Place connective = std::min(place, Place::Quantity);
  const Place branch = std::max(place, Place::Quantity);
  if (is_temporal(expr.kind)) return Place::Logic;
  switch (expr.kind) {
    case ExprKind::Not:
    case ExprKind::Implies:
    case ExprKind::ForAll:
    case ExprKind::Exists: return connective;
    case ExprKind::If: return operand % 2 == 0 && operand + 1 < expr.operands.size ? Place::Quantity : branch;
    case ExprKind::Let: return branch;
    case ExprKind::Comprehension: return operand == 0 ? Place::Value : Place::Quantity;
    case ExprKind::List:
    case ExprKind::Index:
    case ExprKind::Apply:
    case ExprKind::FunctionCall:
    case ExprKind::BuiltinCall: return Place::Value;
    case ExprKind::Chain: break;
    default: return Place::Quantity;
  }
  const OperatorKind sign = terms_.operators(expr).front().kind;
  if (sign == OperatorKind::And || sign == OperatorKind::Or) return connective;
  if (sign != OperatorKind::Equal && sign != OperatorKind::NotEqual) return Place::Quantity;
  return may_be_name(terms_.exprs[terms_.ids(expr.operands)[1 - operand]]) ? Place::Value : Place::Quantity;
}

void FormulaResolver::check_place(const Expr& expr, Place place) {
  std::string_view fault;
  if (is_temporal(expr.kind) && in_measure_) {
    fault = "a measure looks at one run, so it has no temporal operators; see 'ever' and 'first_time'";
  } else if (is_temporal(expr.kind) && place != Place::Logic) {
    fault = "a temporal operator can stand only under 'not', 'and', 'or', '->', a quantifier or another one";
  } else if (needs_history(expr.kind) && !in_measure_) {
    fault = "this looks back over a whole run, so it can stand in a measure but not in a property";
  }
  if (!fault.empty()) report_error(diagnostics_, "misplaced-form", expr.span, std::string(fault));
}

void FormulaResolver::resolve_word(Expr& word, Place place) {
  resolver_.resolve_identifier(word);
  if (word.kind != ExprKind::Public && word.kind != ExprKind::Param) return;
  const std::string& text = terms_.symbols[word.name];
  const bool is_param = word.kind == ExprKind::Param;
  if (text == "steps" && (in_measure_ || (!is_param && place != Place::Value))) {
    word.kind = ExprKind::Steps;
  } else if ((text == "done" || text == "deadlock") && place != Place::Value) {
    word.kind = text == "done" ? ExprKind::Done : ExprKind::Deadlock;
  } else if (!is_param && place == Place::Value) {
    names_.check_value(word, Severity::Warning);
  } else if (!is_param) {
    report_stray_name(word);
  }
  if (is_param && word.kind != ExprKind::Param) {
    report_warning(diagnostics_, "hidden-param", word.span,
                   fmt::format("here '{}' is about the run, and is not the param of that name", text));
  }
}

void FormulaResolver::report_stray_name(const Expr& name) {
  const std::string& text = terms_.symbols[name.name];
  std::string advice = words_.hint(text);
  if (resolver_.definition_of_[name.name] != kNone) {
    advice = fmt::format("; write 'at {0}', 'entered {0}' or 'count({0})'", text);
  } else if (formula_names_.contains(name.name)) {
    advice = "; one property or measure cannot use another";
  }
  report_error(diagnostics_, "unknown-name", name.span,
               fmt::format("'{}' is not a condition or a number{}", text, advice));
}

void FormulaResolver::resolve_binder(const Expr& expr, Place place) {
  const auto operands = terms_.ids(expr.operands);
  const std::size_t source = expr.kind == ExprKind::Comprehension ? 1 : 0;
  if (expr.kind == ExprKind::Let) {
    resolve(operands[source], Place::Value);
  } else {
    resolver_.resolve_expr(operands[source]);
    warn_of_unknown_values(operands[source]);
  }
  const std::size_t scope = resolver_.open_scope();
  resolver_.bind(expr.target);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (i != source) resolve(operands[i], place_of_operand(expr, i, place));
  }
  resolver_.close_scope(scope);
}

void FormulaResolver::resolve_call_pattern(Expr& atom, std::string_view word) {
  for (const ExprId pattern : terms_.ids(atom.operands)) {
    resolve_pattern(pattern);
    warn_of_unknown_values(pattern);
  }
  const std::string& name = terms_.symbols[atom.name];
  atom.target = resolver_.definition_of_[atom.name];
  if (atom.target == kNone) {
    report_error(diagnostics_, "undefined-call", atom.span,
                 fmt::format("there is no definition '{}'{}", name, resolver_.definition_names_.hint(name)));
    return;
  }
  const Definition& definition = model_.definitions[atom.target];
  if (definition.body == kNone) return;
  const bool has_list = model_.sources.text(atom.span).ends_with(')');
  if (has_list && atom.operands.size != definition.parameters.size) {
    resolver_.report_arity(atom.span, atom.name, definition.parameters.size, atom.operands.size,
                           definition.span);
  }
  if (atom.kind != ExprKind::Entered) require_head(atom, word);
}

void FormulaResolver::require_head(const Expr& atom, std::string_view word) {
  if (with_head_.contains(atom.target)) return;
  const Definition& definition = model_.definitions[atom.target];
  if (auto fault = check_head(terms_, definition, word, atom.span)) {
    fault->notes.push_back(
        {fmt::format("'entered {}' works with any definition", terms_.symbols[definition.name])});
    diagnostics_.push_back(*std::move(fault));
  } else {
    with_head_.insert(atom.target);
  }
}

void FormulaResolver::resolve_channel_pattern(const Expr& atom) {
  const auto operands = terms_.ids(atom.operands);
  for (const ExprId pattern : operands) resolve_pattern(pattern);
  names_.check_channel(atom);
  for (ExprId id = operands[0]; terms_.exprs[id].kind == ExprKind::Index;) {
    warn_of_unknown_values(terms_.ids(terms_.exprs[id].operands)[1]);
    id = terms_.ids(terms_.exprs[id].operands)[0];
  }
  for (const ExprId pattern : operands.subspan(1)) {
    if (atom.kind != ExprKind::CanReceive) {
      warn_of_unknown_values(pattern);
    } else if (terms_.exprs[pattern].kind != ExprKind::Wildcard) {
      report_error(diagnostics_, "misplaced-form", terms_.exprs[pattern].span,
                   "an input takes any value, so write '_' here");
    }
  }
}

void FormulaResolver::resolve_statistic(const Expr& statistic) {
  const ExprId event = terms_.ids(statistic.operands)[0];
  const std::size_t scope = resolver_.open_scope();
  resolver_.bind(statistic.target);
  resolve_channel_pattern(terms_.exprs[event]);
  resolver_.close_scope(scope);

  std::size_t uses = 0;
  walk_expr(terms_, event, [&](ExprId id) {
    const Expr& expr = terms_.exprs[id];
    if (expr.kind == ExprKind::Variable && expr.target == statistic.target) ++uses;
  });
  const auto patterns = terms_.ids(terms_.exprs[event].operands);
  const Expr& channel = index_root(terms_, patterns[0]);
  const bool is_channel = channel.kind == ExprKind::Variable && channel.target == statistic.target;
  const auto is_place = [&](ExprId pattern) { return stands_alone(statistic.target, pattern); };
  if (uses == 1 && !is_channel && std::ranges::any_of(patterns, is_place)) return;
  report_error(
      diagnostics_, "misplaced-form", statistic.span,
      "the variable must stand once, by itself, for a value or an index, as in 'mean(t in x<_, t>)'");
}

bool FormulaResolver::stands_alone(BinderId variable, ExprId pattern) const {
  const Expr& expr = terms_.exprs[pattern];
  if (expr.kind != ExprKind::Index) return expr.kind == ExprKind::Variable && expr.target == variable;
  const auto sides = terms_.ids(expr.operands);
  return stands_alone(variable, sides[0]) || stands_alone(variable, sides[1]);
}

void FormulaResolver::resolve_pattern(ExprId id) {
  Expr& expr = terms_.exprs[id];
  if (resolver_.is_wildcard(expr)) {
    expr.kind = ExprKind::Wildcard;
  } else if (expr.kind == ExprKind::Index) {
    for (const ExprId side : terms_.ids(expr.operands)) resolve_pattern(side);
  } else {
    resolver_.resolve_expr(id);
  }
}

// Only a warning, since a property may well say that some value is never sent.
void FormulaResolver::warn_of_unknown_values(ExprId id) {
  const Expr& expr = terms_.exprs[id];
  if (expr.kind == ExprKind::Apply) return;  // It has an error already.
  if (expr.kind == ExprKind::Public) names_.check_value(expr, Severity::Warning);
  for (const ExprId operand : terms_.ids(expr.operands)) warn_of_unknown_values(operand);
}

void resolve_formulas(Resolver& resolver, Model& model, Diagnostics& diagnostics) {
  if (formula_roots(model).empty()) return;
  resolve_flags(model, diagnostics);
  FormulaResolver formulas(resolver, model, diagnostics);
  for (const Property& property : model.properties) formulas.resolve_formula(property.formula);
  for (const Property& property : model.extra_properties) formulas.resolve_formula(property.formula);
  for (const Fairness& fairness : model.fairness) formulas.resolve_fairness(fairness);
  for (const Measure& measure : model.measures) formulas.resolve_measure(measure.value);
  for (const Measure& measure : model.extra_measures) formulas.resolve_measure(measure.value);
}

}  // namespace nupi
