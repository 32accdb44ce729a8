#include <algorithm>
#include <array>

#include "syntax/printer/printer.hpp"

namespace nupi {
namespace {

using Break = Layout::Break;

// In the order of Distribution.
constexpr auto kDistributions = std::to_array<std::string_view>(
    {"bernoulli", "uniform_int", "one_of", "uniform", "exponential", "normal"});

bool reaches_over_semicolon(ProcessKind kind) {
  return is_prefix(kind) || kind == ProcessKind::New || kind == ProcessKind::Let;
}

// An `if` that needs several lines starts one, so that its `else` lines up with it.
Break break_before(const Process& process) {
  return process.kind == ProcessKind::If || process.kind == ProcessKind::Let ? Break::Clause
                                                                             : Break::IfNeeded;
}

}  // namespace

// Follows `next` in a loop, so whatever a form leaves open is closed at the end of the chain.
void Printer::process(ProcessId id, Place place) {
  std::vector<Closer> closers{Closer::Group};
  pen_.open();
  for (;; id = terms_.processes[id].next) {
    const Process& node = terms_.processes[id];
    if (needs_brackets(node, place)) {
      pen_.sign("(");
      pen_.open();
      pen_.line(Break::Together, false, 2);
      pen_.open();
      closers.push_back(Closer::Bracket);
      place = {};
    }
    if (!form(node, place, closers)) break;
  }
  for (; !closers.empty(); closers.pop_back()) {
    pen_.close();
    if (closers.back() == Closer::Group) continue;
    pen_.sign(")");
    pen_.close();
  }
}

bool Printer::needs_brackets(const Process& process, Place place) const {
  switch (process.kind) {
    case ProcessKind::Parallel: return place.least > Level::Parallel;
    case ProcessKind::Choice: return place.least > Level::Choice;
    case ProcessKind::Sequence: return place.least > Level::Sequence;
    case ProcessKind::If: return place.before_else && is_nil(process.next);
    default: return place.before_semicolon && reaches_over_semicolon(process.kind);
  }
}

// Returns whether `next` is still to be printed, and sets its place.
bool Printer::form(const Process& process, Place& place, std::vector<Closer>& closers) {
  if (is_prefix(process.kind)) return prefixed(process, place);
  switch (process.kind) {
    case ProcessKind::Nil: pen_.literal("0"); return false;
    case ProcessKind::Call:
    case ProcessKind::CallOrInput:
      pen_.name(terms_.symbols[process.name]);
      if (process.arguments.size > 0) arguments(process.arguments);
      return false;
    case ProcessKind::Parallel:
    case ProcessKind::Choice: joined(process); return false;
    case ProcessKind::Sequence:
      sequence(process);
      place.least = Level::Sequence;
      return true;
    case ProcessKind::If: return conditional(process, place, closers);
    default:
      cover(process);
      place.least =
          reaches_over_semicolon(process.kind) ? std::max(place.least, Level::Sequence) : Level::Form;
      place.before_semicolon = false;
      return true;
  }
}

bool Printer::prefixed(const Process& process, Place& place) {
  prefix(process);
  // An input keeps its `.0` so that it cannot read as a call. A rate would take it for a fraction.
  const bool has_rate = process.kind == ProcessKind::Tau && process.subject != kNone;
  if (is_nil(process.next) && (process.kind == ProcessKind::Output || has_rate)) return false;
  pen_.sign(".");
  const Process& next = terms_.processes[process.next];
  const bool starts_with_zero = next.kind == ProcessKind::Sequence && is_nil(terms_.ids(next.parts)[0]);
  if (next.kind != ProcessKind::Nil) pen_.line(break_before(next), has_rate && starts_with_zero, 2);
  place.least = std::max(place.least, Level::Sequence);
  return true;
}

void Printer::prefix(const Process& process) {
  switch (process.kind) {
    case ProcessKind::Input:
      channel(process.subject, false);
      binders(process.binders);
      break;
    case ProcessKind::Output:
      channel(process.subject, true);
      sent_values(terms_.ids(process.arguments));
      break;
    case ProcessKind::Tau:
      pen_.spell("tau", "τ", R"(\tau )");
      if (process.subject != kNone) rate(process.subject);
      break;
    case ProcessKind::After:
      pen_.keyword("after");
      pen_.sign("(");
      expr(process.subject);
      pen_.sign(")");
      break;
    default:
      pen_.keyword("draw ");
      binder(terms_.ids(process.binders)[0]);
      pen_.sign(" ~ ");
      pen_.name(kDistributions.at(static_cast<std::size_t>(process.distribution)));
      arguments(process.arguments);
  }
}

void Printer::rate(ExprId id) {
  const Expr& node = terms_.exprs[id];
  const std::string* value = node.kind == ExprKind::Variable ? naming_.value(node.target) : nullptr;
  const bool number = (node.kind == ExprKind::Integer && node.integer >= 0) || node.kind == ExprKind::Real;
  const bool name =
      node.kind == ExprKind::Variable || node.kind == ExprKind::Param || node.kind == ExprKind::Public;
  const bool plain =
      value != nullptr ? value->find_first_not_of("0123456789.") == std::string::npos : number || name;
  pen_.sign(plain ? "@" : "@(");
  expr(id);
  if (!plain) pen_.sign(")");
}

// A choice among parallel parts needs no brackets, but few readers are sure of that.
void Printer::joined(const Process& process) {
  const bool parallel = process.kind == ProcessKind::Parallel;
  bool first = true;
  for (const ProcessId part : terms_.ids(process.parts)) {
    if (!std::exchange(first, false)) {
      pen_.line(Break::Together, true, 0);
      pen_.sign(parallel ? "| " : "+ ");
    }
    this->process(part, {Level::Sequence});
  }
}

void Printer::sequence(const Process& process) {
  const ProcessId left = terms_.ids(process.parts)[0];
  const bool brackets =
      !reaches_over_semicolon(terms_.processes[left].kind) && would_seem_to_bind(left, false);
  if (brackets) pen_.sign("(");
  this->process(left, {.least = Level::Form, .before_semicolon = true});
  if (brackets) pen_.sign(")");
  pen_.sign(" ;");
  pen_.line(Break::Clause, true, 2);
}

// In `!c(x).P ; Q`, a public `x` in Q is an error. Only a source with brackets round the binder can hold one.
bool Printer::would_seem_to_bind(ProcessId id, bool bracketed) const {
  for (; id != kNone && terms_.processes[id].kind != ProcessKind::Sequence; id = terms_.processes[id].next) {
    const Process& process = terms_.processes[id];
    bracketed |= process.bracketed;
    if (bracketed && process.binders.size > 0 && reaches_over_semicolon(process.kind)) return true;
    if (process.kind == ProcessKind::If && would_seem_to_bind(terms_.ids(process.parts)[0], bracketed))
      return true;
  }
  return false;
}

bool Printer::conditional(const Process& process, Place& place, std::vector<Closer>& closers) {
  const bool has_else = !is_nil(process.next);
  if (!place.after_else) {
    pen_.open();
    closers.push_back(Closer::Group);
  }
  pen_.keyword("if ");
  expr(process.subject);
  pen_.keyword(" then");
  pen_.line(break_before(terms_.processes[terms_.ids(process.parts)[0]]), true, 2);
  this->process(terms_.ids(process.parts)[0], {.least = Level::Form, .before_else = has_else});
  if (!has_else) return false;
  pen_.line(Break::Together, true, 0);
  pen_.keyword("else ");
  place = {.least = Level::Form,
           .before_else = place.before_else,
           .after_else = terms_.processes[process.next].kind == ProcessKind::If};
  return true;
}

void Printer::cover(const Process& process) {
  switch (process.kind) {
    case ProcessKind::Replicate: pen_.sign("!"); return;
    case ProcessKind::New: restriction(process); break;
    case ProcessKind::Let: let_head(terms_.ids(process.binders)[0], process.subject); break;
    case ProcessKind::Match:
      pen_.sign("[");
      expr(process.subject);
      pen_.sign("]");
      break;
    default:
      pen_.keyword(process.kind == ProcessKind::ParOver ? "par " : "sum ");
      ranging(terms_.ids(process.binders)[0], process.subject);
      pen_.sign(":");
  }
  pen_.line(process.kind == ProcessKind::Let ? Break::Clause : break_before(terms_.processes[process.next]),
            true, 2);
}

void Printer::restriction(const Process& process) {
  pen_.spell("(new ", "(ν", R"((\nu\, )");
  for (std::size_t i = 0; i < process.binders.size; ++i) {
    if (i > 0) pen_.sign(", ");
    binder(terms_.ids(process.binders)[i]);
    if (const ExprId given = terms_.ids(process.arguments)[i]; given != kNone) {
      pen_.sign(" @ ");
      expr(given);
    }
  }
  pen_.sign(")");
}

bool Printer::is_nil(ProcessId id) const { return terms_.processes[id].kind == ProcessKind::Nil; }

}  // namespace nupi
