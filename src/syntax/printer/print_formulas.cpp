// The forms that only properties and measures have.
#include <fmt/core.h>

#include "syntax/flag.hpp"
#include "syntax/printer/printer.hpp"

namespace nupi {
namespace {

std::string spaced_word(ExprKind kind) { return fmt::format("{} ", formula_word(kind)); }

}  // namespace

void Printer::formula(const Expr& expr) {
  const auto operands = terms_.ids(expr.operands);
  if (is_temporal(expr.kind)) {
    temporal(expr);
  } else if (expr.kind == ExprKind::Implies) {
    this->expr(operands[0], Precedence::Or);
    pen_.line(Layout::Break::IfNeeded, true, 4);
    pen_.sign("-> ");
    this->expr(operands[1], Precedence::Implies);
  } else if (expr.kind == ExprKind::ForAll || expr.kind == ExprKind::Exists) {
    pen_.keyword(spaced_word(expr.kind));
    ranging(expr.target, operands[0]);
    pen_.sign(":");
    pen_.line(Layout::Break::IfNeeded, true, 4);
    this->expr(operands[1]);
  } else if (is_flag(terms_, expr)) {
    pen_.name(terms_.symbols[expr.name]);
  } else if (expr.kind <= ExprKind::Did) {
    pen_.keyword(spaced_word(expr.kind));
    pattern(expr);
  } else if (expr.kind <= ExprKind::TimeAverage) {
    measure_form(expr);
  } else if (expr.kind == ExprKind::Wildcard) {
    pen_.sign("_");
  } else {
    pen_.keyword(formula_word(expr.kind));
  }
}

void Printer::temporal(const Expr& expr) {
  const auto operands = terms_.ids(expr.operands);
  if (operands.size() == 1) {
    pen_.keyword(spaced_word(expr.kind));
    this->expr(operands[0], Precedence::Not);
    return;
  }
  pen_.keyword(formula_word(expr.kind));
  pen_.sign("[");
  this->expr(operands[0]);
  pen_.line(Layout::Break::IfNeeded, true, 4);
  pen_.keyword("U ");
  this->expr(operands[1]);
  pen_.sign("]");
}

void Printer::measure_form(const Expr& expr) {
  const ExprId operand = terms_.ids(expr.operands)[0];
  pen_.keyword(formula_word(expr.kind));
  pen_.sign("(");
  if (binds_target(expr.kind)) {
    binder(expr.target);
    pen_.keyword(" in ");
  }
  if (expr.kind < ExprKind::Ever && terms_.exprs[operand].kind != ExprKind::Entered) {
    pattern(terms_.exprs[operand]);
  } else {
    this->expr(operand);
  }
  pen_.sign(")");
}

// An atom without its word.
void Printer::pattern(const Expr& atom) {
  if (atom.kind == ExprKind::At || atom.kind == ExprKind::Entered) {
    pen_.name(terms_.symbols[atom.name]);
    if (atom.operands.size > 0) arguments(atom.operands);
    return;
  }
  const bool sends = atom.kind != ExprKind::CanReceive;
  const Slice values{atom.operands.first + 1, atom.operands.size - 1};
  channel(terms_.ids(atom.operands)[0], sends);
  if (sends) {
    sent_values(terms_.ids(values));
  } else {
    arguments(values);
  }
}

}  // namespace nupi
