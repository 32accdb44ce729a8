#include "dialects/calculus/term_writer.hpp"

#include <array>

#include "analysis/report.hpp"
#include "dialects/calculus/capture.hpp"

namespace nupi::calculus {
namespace {

// Implicit parameters and redefinitions can make the terms far larger than the text.
constexpr std::size_t kFreeAllowance = 5'000'000;
constexpr std::size_t kAllowancePerNode = 10;

}  // namespace

Value Scope::operator()(Symbol name, Span span) const {
  if (name >= latest_.size() || latest_[name] == kNone || latest_[name] < floor_) return {name, kNone, span};
  const Value& value = entries_[latest_[name]].value;
  return {value.name, value.binder, span};
}

void Scope::set(Symbol name, Value value) {
  if (name >= latest_.size()) latest_.resize(name + 1, kNone);
  entries_.push_back({name, value, latest_[name]});
  latest_[name] = static_cast<std::uint32_t>(entries_.size() - 1);
}

void Scope::restore(Mark mark) {
  for (; entries_.size() > mark.size; entries_.pop_back())
    latest_[entries_.back().name] = entries_.back().hidden;
  floor_ = mark.floor;
}

TermWriter::TermWriter(const Tree& tree, Terms& terms, Diagnostics& diagnostics)
    : tree_(tree),
      terms_(terms),
      diagnostics_(diagnostics),
      allowance_(kFreeAllowance + (kAllowancePerNode * tree.nodes.size())) {
  for (const NodeId id : tree.statements) {
    if (tree[id].form == Form::Define) defined_.add(tree.text(tree.head(tree[id])));
  }
}

Symbol TermWriter::fresh(const std::string& wanted) {
  const std::string stem = wanted.substr(0, wanted.find('\''));
  std::string name = wanted;
  while (terms_.symbols.find(name) != kNone) name = fmt::format("{}_{}", stem, ++last_number_[stem]);
  return terms_.symbols.intern(name);
}

Value TermWriter::variable(Symbol name, Span span) {
  spend(1, span);
  return {name, terms_.add(Binder{name, span}), span};
}

BinderId TermWriter::bind(Symbol name, Span span) {
  const Value value = variable(name, span);
  scope_.set(name, value);
  return value.binder;
}

std::vector<BinderId> TermWriter::bind(std::span<const NodeId> names) {
  std::vector<BinderId> binders;
  for (const NodeId id : names) binders.push_back(bind(tree_[id].name, tree_[id].span));
  return binders;
}

std::vector<Value> TermWriter::values(std::span<const NodeId> names) const {
  std::vector<Value> values;
  for (const NodeId id : names) values.push_back(scope_(tree_[id]));
  return values;
}

ExprId TermWriter::use(Value value) {
  spend(1, value.span);
  return terms_.add(Expr{ExprKind::Identifier, value.span, value.name, value.binder});
}

Slice TermWriter::arguments(std::span<const Value> values) {
  std::vector<ExprId> ids;
  for (const Value& value : values) ids.push_back(use(value));
  return terms_.add_ids(ids);
}

ProcessId TermWriter::add(const Process& process) {
  spend(1, process.span);
  return terms_.add(process);
}

ProcessId TermWriter::prefix(const Node& node) {
  if (node.form == Form::New) return restriction(bind(tree_.children(node)), node.span);
  if (node.form == Form::Match || node.form == Form::Mismatch) {
    const std::array sign{
        Operator{node.form == Form::Match ? OperatorKind::Equal : OperatorKind::NotEqual, node.span}};
    const ExprId condition = terms_.add(Expr{.kind = ExprKind::Chain,
                                             .span = node.span,
                                             .operands = arguments(values(tree_.children(node))),
                                             .operators = terms_.add_operators(sign)});
    return add({.kind = ProcessKind::Match, .span = node.span, .subject = condition});
  }
  const ProcessId id =
      action(node.form, node.form == Form::Tau ? Value{} : scope_(tree_.head(node)), node.span);
  if (node.form == Form::Input) terms_.processes[id].binders = terms_.add_ids(bind(tree_.tail(node)));
  if (node.form == Form::Output) terms_.processes[id].arguments = arguments(values(tree_.tail(node)));
  return id;
}

ProcessId TermWriter::action(Form form, Value channel, Span span) {
  if (form == Form::Tau) return add({.kind = ProcessKind::Tau, .span = span});
  return add({.kind = form == Form::Input ? ProcessKind::Input : ProcessKind::Output,
              .span = span,
              .subject = use(channel)});
}

ProcessId TermWriter::restriction(std::span<const BinderId> binders, Span span) {
  const std::vector<ExprId> no_rates(binders.size(), kNone);
  return add({.kind = ProcessKind::New,
              .span = span,
              .arguments = terms_.add_ids(no_rates),
              .binders = terms_.add_ids(binders)});
}

ProcessId TermWriter::nil(Span span) { return add({.span = span}); }

ProcessId TermWriter::call(Symbol name, std::span<const Value> values, Span span) {
  return add({.kind = ProcessKind::CallOrInput, .span = span, .name = name, .arguments = arguments(values)});
}

ProcessId TermWriter::join(Form form, std::span<const ProcessId> parts, Span span) {
  if (parts.empty()) return nil(span);
  if (parts.size() == 1) return parts.front();
  // As if in brackets, since the precedence of .pi had no part in it.
  return add({.kind = form == Form::Parallel ? ProcessKind::Parallel : ProcessKind::Choice,
              .bracketed = true,
              .span = span,
              .parts = terms_.add_ids(parts)});
}

ProcessId TermWriter::chain(std::span<const ProcessId> processes) {
  for (std::size_t i = 0; i + 1 < processes.size(); ++i)
    terms_.processes[processes[i]].next = processes[i + 1];
  return processes.front();
}

void TermWriter::define(Symbol name, Span span, std::span<const BinderId> parameters, ProcessId body) {
  const Definition definition{
      .name = name, .span = span, .parameters = terms_.add_ids(parameters), .body = body};
  avoid_capture(terms_, definition, [&](Symbol taken) { return fresh(terms_.symbols[taken]); });
  declarations_.definitions.push_back(definition);
}

void TermWriter::report(Severity severity, std::string code, Span span, std::string message, Note note) {
  failed_ |= severity == Severity::Error;
  if (!reported_.insert(span).second) return;
  diagnostics_.push_back({severity, std::move(code), std::move(message), span});
  if (!note.message.empty()) diagnostics_.back().notes.push_back(std::move(note));
}

void TermWriter::report_undefined(const Node& name) {
  const std::string_view text = tree_.text(name);
  report(Severity::Error, "undefined-call", name.span,
         fmt::format("there is no definition '{}'{}", text, defined_.hint(text)));
}

void TermWriter::report_arity(const Node& call, std::size_t wanted, std::size_t given, Span definition) {
  const std::string_view name = tree_.text(tree_.head(call));
  report(Severity::Error, "wrong-arity", call.span,
         fmt::format("'{}' takes {}, but is given {}", name, counted(wanted, "name"), given),
         {fmt::format("'{}' is defined here", name), definition});
}

void TermWriter::spend(std::size_t work, Span span) {
  if (work > allowance_)
    fail("too-large", span, "as .pi text, this model would be millions of terms larger than it is here");
  allowance_ -= work;
}

}  // namespace nupi::calculus
