// The resolver's walk over processes, which also tells calls from inputs.
#include <algorithm>

#include "analysis/report.hpp"
#include "analysis/resolver.hpp"
#include "syntax/walk.hpp"

namespace nupi {

// Making an input adds nodes, so this walk holds no reference into the pools across a call that may do so.
void Resolver::resolve_process(ProcessId id) {
  const std::size_t scope = open_scope();
  for (; id != kNone; id = terms_.processes[id].next) {
    classify(id);
    if (terms_.processes[id].kind == ProcessKind::Sequence) {
      resolve_sequence(id);
    } else {
      resolve_node(id);
    }
  }
  close_scope(scope);
}

void Resolver::resolve_node(ProcessId id) {
  const Process process = terms_.processes[id];
  if (process.kind == ProcessKind::CallOrInput) return;  // It is an error, and was reported.
  resolve_expr(process.subject);
  for (const ExprId argument : terms_.ids(process.arguments)) resolve_expr(argument);
  if (process.kind == ProcessKind::Input && !in_harness_) check_input(process);
  bind_all(process.binders);
  for (std::uint32_t i = 0; i < process.parts.size; ++i) resolve_process(terms_.ids(process.parts)[i]);
}

void Resolver::resolve_sequence(ProcessId id) {
  const Process sequence = terms_.processes[id];
  const ProcessId left = terms_.ids(sequence.parts)[0];
  if (terms_.processes[left].kind != ProcessKind::CallOrInput || terms_.processes[left].bracketed) {
    resolve_process(left);
    mark_stopped_binders(left);
    return;
  }
  classify(left);
  if (terms_.processes[left].kind != ProcessKind::Input) {
    resolve_node(left);
    return;
  }
  // The parser could not know that `c(x) ; Q` starts with a prefix, which reaches over the `;`.
  Process& input = terms_.processes[id];
  input = terms_.processes[left];
  input.bracketed = sequence.bracketed;
  input.next = sequence.next;
  resolve_node(id);
}

// In `!c(x).P ; Q`, an `x` in Q looks bound but is not.
void Resolver::mark_stopped_binders(ProcessId id) {
  for (; id != kNone && !terms_.processes[id].bracketed; id = terms_.processes[id].next) {
    const Process& process = terms_.processes[id];
    if (process.kind == ProcessKind::If) mark_stopped_binders(terms_.ids(process.parts)[0]);
    if (process.kind == ProcessKind::ParOver || process.kind == ProcessKind::SumOver) continue;
    for (const BinderId binder : terms_.ids(process.binders)) {
      const Symbol name = terms_.binders[binder].name;
      if (name != kNone && !is_variable(name)) set_binding(name, {binder, true});
    }
  }
}

void Resolver::classify(ProcessId id) {
  Process& process = terms_.processes[id];
  if (process.kind != ProcessKind::CallOrInput) return;
  const bool bound = is_variable(process.name);
  if (!bound && definition_of_[process.name] != kNone) {
    make_call(process);
    return;
  }
  const std::string& name = terms_.symbols[process.name];
  const bool is_channel = bound || param_of_[process.name] != kNone || !starts_with_capital(name);
  const bool has_list = model_.sources.text(process.span).ends_with(')');
  const bool lists_names = std::ranges::all_of(terms_.ids(process.arguments), [&](ExprId argument) {
    return terms_.exprs[argument].kind == ExprKind::Identifier;
  });
  if (is_channel && has_list && lists_names) {
    make_input(id);
  } else {
    report_undefined_call(process);
  }
}

void Resolver::make_call(Process& call) {
  call.kind = ProcessKind::Call;
  call.target = definition_of_[call.name];
  const Definition& callee = model_.definitions[call.target];
  if (callee.body != kNone && call.arguments.size != callee.parameters.size) {
    report_arity(call.span, call.name, callee.parameters.size, call.arguments.size, callee.span);
  }
}

void Resolver::make_input(ProcessId id) {
  Process input = terms_.processes[id];
  std::vector<BinderId> binders;
  for (const ExprId argument : terms_.ids(input.arguments)) {
    const Expr& expr = terms_.exprs[argument];
    binders.push_back(terms_.add(Binder{is_wildcard(expr) ? kNone : expr.name, expr.span}));
    terms_.exprs[argument] = {};  // So that it is not taken for a mention of a public name.
  }
  const Span span = input.span;
  const auto name_end =
      span.begin + static_cast<std::uint32_t>(model_.sources.text(span).find_first_of("( \t\r\n/"));
  input.kind = ProcessKind::Input;
  input.subject = terms_.add(
      Expr{.kind = ExprKind::Identifier, .span = {span.file, span.begin, name_end}, .name = input.name});
  input.name = kNone;
  input.arguments = {};
  input.binders = terms_.add_ids(binders);
  input.next = terms_.add(Process{.span = {span.file, span.end, span.end}});
  terms_.processes[id] = input;
}

void Resolver::report_undefined_call(const Process& call) {
  const std::string& name = terms_.symbols[call.name];
  std::string message;
  if (is_variable(call.name)) {
    message = fmt::format("'{}' is bound here, so it is a channel and cannot be called", name);
  } else if (function_of_[call.name] != kNone) {
    message = fmt::format("'{}' is a function, not a process, so it cannot be run", name);
  } else {
    message = fmt::format("there is no definition '{}'{}", name, definition_names_.hint(name));
  }
  Diagnostic& error = report_error(diagnostics_, "undefined-call", call.span, message);
  if (is_variable(call.name) || !starts_with_capital(name)) {
    error.notes.push_back(
        {fmt::format("an input is '{0}(x)', with names only, and an output is '{0}<e>'", name)});
  }
}

void Resolver::check_input(const Process& input) {
  const Expr& root = index_root(terms_, input.subject);
  if (root.kind != ExprKind::Public || (root.name != model_.print && observed_of_[root.name] == kNone))
    return;
  Diagnostic& error = report_error(
      diagnostics_, "observed-input", input.span,
      fmt::format("'{}' is observed: the environment takes every output on it, so it can have no input",
                  terms_.symbols[root.name]));
  if (root.name == model_.print) {
    error.notes.push_back({"to print a value, write 'print<x>'"});
  } else {
    error.notes.push_back({"it is observed here", model_.observed[observed_of_[root.name]].span});
  }
}

}  // namespace nupi
