// Scopes, declarations and expressions. Processes are in resolver_processes.cpp.
#include "analysis/resolver.hpp"

#include <algorithm>
#include <array>

#include "analysis/builtins.hpp"
#include "analysis/report.hpp"

namespace nupi {
namespace {

bool looks_at_run(std::string_view word) {
  constexpr std::array kForms{ExprKind::Count, ExprKind::Events, ExprKind::Ever, ExprKind::FirstTime,
                              ExprKind::TimeAverage};
  return std::ranges::find(kForms, word, formula_word) != kForms.end();
}

}  // namespace

Resolver::Resolver(Model& model, Diagnostics& diagnostics)
    : model_(model),
      terms_(model.terms),
      diagnostics_(diagnostics),
      definition_of_(index_by_name(model.definitions, terms_.symbols)),
      function_of_(index_by_name(model.functions, terms_.symbols)),
      param_of_(index_by_name(model.params, terms_.symbols)),
      observed_of_(index_by_name(model.observed, terms_.symbols)),
      bindings_(terms_.symbols.size()),
      definition_names_(speller_of(model.definitions, terms_.symbols)),
      function_names_(speller_of(model.functions, terms_.symbols)) {
  for (const BuiltinSignature& builtin : kBuiltins) function_names_.add(builtin.name);
}

void Resolver::resolve_model() {
  for (const Observed& observed : model_.observed) check_public(observed.name, observed.span, "observe");
  for (const RatedChannel& channel : model_.rated_channels) {
    check_public(channel.name, channel.span, "chan");
    resolve_expr(channel.rate);
  }
  for (const Param& param : model_.params) resolve_expr(param.value);
  for (const Function& function : model_.functions) {
    bind_all(function.parameters);
    resolve_expr(function.body);
    close_scope(0);
  }
  for (const Definition& definition : model_.definitions) {
    in_harness_ = model_.blocks.is(definition.name, Generated::Kind::Harness);
    bind_all(definition.parameters);
    resolve_process(definition.body);
    close_scope(0);
  }
}

void Resolver::check_public(Symbol name, Span span, std::string_view keyword) {
  if (param_of_[name] == kNone) return;
  report_error(diagnostics_, "not-a-public-name", span,
               fmt::format("'{}' needs a public name, but '{}' is a param", keyword, terms_.symbols[name]))
      .notes.push_back({"the param is declared here", model_.params[param_of_[name]].span});
}

void Resolver::close_scope(std::size_t scope) {
  for (; undo_.size() > scope; undo_.pop_back()) bindings_[undo_.back().first] = undo_.back().second;
}

void Resolver::set_binding(Symbol name, Binding binding) {
  binding.order = static_cast<std::uint32_t>(undo_.size());
  undo_.emplace_back(name, std::exchange(bindings_[name], binding));
}

void Resolver::bind(BinderId id) {
  if (const Symbol name = terms_.binders[id].name; name != kNone) set_binding(name, {id});
}

void Resolver::bind_all(Slice binders) {
  const std::size_t list = open_scope();
  for (const BinderId id : terms_.ids(binders)) {
    const Binder& binder = terms_.binders[id];
    if (binder.name != kNone && is_variable(binder.name) && bindings_[binder.name].order >= list) {
      report_error(diagnostics_, "repeated-binder", binder.span,
                   fmt::format("'{}' is bound twice in one list", terms_.symbols[binder.name]));
    }
    bind(id);
  }
}

bool Resolver::is_variable(Symbol name) const {
  return bindings_[name].binder != kNone && !bindings_[name].stopped;
}

bool Resolver::is_wildcard(const Expr& expr) const {
  return expr.kind == ExprKind::Identifier && (expr.name == kNone || terms_.symbols[expr.name] == "_");
}

void Resolver::resolve_expr(ExprId id) {
  if (id == kNone) return;
  Expr& expr = terms_.exprs[id];
  const auto operands = terms_.ids(expr.operands);
  if (expr.kind == ExprKind::Let || expr.kind == ExprKind::Comprehension) {
    const ExprId outside = operands[expr.kind == ExprKind::Let ? 0 : 1];
    resolve_expr(outside);
    const std::size_t scope = open_scope();
    bind(expr.target);
    for (const ExprId operand : operands) {
      if (operand != outside) resolve_expr(operand);
    }
    close_scope(scope);
    return;
  }
  if (expr.kind == ExprKind::Identifier) resolve_identifier(expr);
  if (expr.kind == ExprKind::Apply) resolve_application(expr);
  for (const ExprId operand : operands) resolve_expr(operand);
}

void Resolver::resolve_identifier(Expr& expr) {
  if (is_wildcard(expr)) {
    report_error(diagnostics_, "wildcard-value", expr.span,
                 "'_' ignores a value that is received; it cannot be used as one");
  } else if (is_variable(expr.name)) {
    expr.kind = ExprKind::Variable;
    expr.target = bindings_[expr.name].binder;
  } else if (param_of_[expr.name] != kNone) {
    expr.kind = ExprKind::Param;
    expr.target = param_of_[expr.name];
  } else if (bindings_[expr.name].stopped) {
    report_error(diagnostics_, "needs-brackets", expr.span,
                 fmt::format("'{}' is not in scope after the ';'; put brackets round the whole sequence, "
                             "from where it is bound to here",
                             terms_.symbols[expr.name]))
        .notes.push_back(
            {"it is bound here, inside a match, 'if', '!', 'par' or 'sum', which ends at the ';'",
             terms_.binders[bindings_[expr.name].binder].span});
  } else {
    expr.kind = ExprKind::Public;
  }
}

void Resolver::resolve_application(Expr& expr) {
  const std::string& name = terms_.symbols[expr.name];
  const std::uint32_t given = expr.operands.size;
  if (function_of_[expr.name] != kNone) {
    expr.kind = ExprKind::FunctionCall;
    expr.target = function_of_[expr.name];
    const Function& function = model_.functions[expr.target];
    if (function.body != kNone && given != function.parameters.size) {
      report_arity(expr.span, expr.name, function.parameters.size, given, function.span);
    }
  } else if (const auto* builtin = std::ranges::find(kBuiltins, name, &BuiltinSignature::name);
             builtin != kBuiltins.end()) {
    expr.kind = ExprKind::BuiltinCall;
    expr.target = static_cast<std::uint32_t>(builtin - kBuiltins.begin());
    const std::uint32_t nearest = std::clamp(given, builtin->least_arguments, builtin->most_arguments);
    if (given != nearest) report_arity(expr.span, expr.name, nearest, given, {});
  } else if (looks_at_run(name)) {
    report_error(diagnostics_, "misplaced-form", expr.span,
                 fmt::format("'{}' looks at a run, so it can stand only in a property or a measure, and "
                             "there not in a range or a pattern",
                             name))
        .notes.push_back({"a range is fixed before the run; compare inside it, as in 'forall i in 1..N: i <= "
                          "count(P) -> f'"});
  } else {
    const bool is_process = definition_of_[expr.name] != kNone;
    report_error(diagnostics_, "undefined-function", expr.span,
                 is_process ? fmt::format("'{}' is a process, not a function, so it has no value", name)
                            : fmt::format("there is no function '{}'{}", name, function_names_.hint(name)));
  }
}

void Resolver::report_arity(Span span, Symbol name, std::uint32_t expected, std::uint32_t given,
                            Span declared) {
  Diagnostic& error = report_error(diagnostics_, "wrong-arity", span,
                                   fmt::format("'{}' takes {}, but is given {}", terms_.symbols[name],
                                               counted(expected, "argument"), given));
  if (declared.file != kNoFile) error.notes.push_back({"it is defined here", declared});
}

}  // namespace nupi
