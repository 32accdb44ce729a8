#include <fmt/core.h>

#include "syntax/operators.hpp"
#include "syntax/printer/printer.hpp"

namespace nupi {
namespace {

using Precedence = Printer::Precedence;

Precedence precedence_of(OperatorKind kind) {
  switch (kind) {
    case OperatorKind::Or: return Precedence::Or;
    case OperatorKind::And: return Precedence::And;
    case OperatorKind::Concat: return Precedence::Concat;
    case OperatorKind::Add:
    case OperatorKind::Subtract: return Precedence::Add;
    default: return kind < OperatorKind::Concat ? Precedence::Compare : Precedence::Multiply;
  }
}

Precedence tighter(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

// The shortest text that reads back as this real, and not as a whole number.
std::string real_text(double real) {
  const std::string text = fmt::format("{}", real);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

Printer::Precedence Printer::precedence(const Expr& expr) const {
  switch (expr.kind) {
    case ExprKind::If:
    case ExprKind::Let:
    case ExprKind::ForAll:
    case ExprKind::Exists: return Precedence::Open;
    case ExprKind::Implies: return Precedence::Implies;
    case ExprKind::Not: return Precedence::Not;
    case ExprKind::Chain: return precedence_of(terms_.operators(expr).front().kind);
    case ExprKind::Negate: return Precedence::Negate;
    case ExprKind::Variable: {
      const std::string* value = naming_.value(expr.target);
      return value != nullptr && value->starts_with('-') ? Precedence::Negate : Precedence::Atom;
    }
    default:
      return expr.kind >= ExprKind::EX && expr.kind <= ExprKind::AG ? Precedence::Not : Precedence::Atom;
  }
}

void Printer::expr(ExprId id, Precedence least, bool in_angles) {
  const Expr& node = terms_.exprs[id];
  const Precedence own = precedence(node);
  const bool brackets = own < least || (in_angles && own == Precedence::Compare);
  if (brackets) pen_.sign("(");
  bare_expr(node, in_angles && !brackets);
  if (brackets) pen_.sign(")");
}

void Printer::bare_expr(const Expr& expr, bool in_angles) {
  const auto operands = terms_.ids(expr.operands);
  switch (expr.kind) {
    case ExprKind::Integer: pen_.literal(std::to_string(expr.integer)); break;
    case ExprKind::Real: pen_.literal(real_text(expr.real)); break;
    case ExprKind::Boolean: pen_.keyword(expr.integer != 0 ? "true" : "false"); break;
    case ExprKind::Text: pen_.literal(quoted_text(terms_.symbols[expr.name])); break;
    case ExprKind::Now: pen_.keyword("now"); break;
    case ExprKind::List:
    case ExprKind::Range:
    case ExprKind::Comprehension: list(expr); break;
    case ExprKind::Index:
      this->expr(operands[0], Precedence::Atom);
      index(operands[1]);
      break;
    case ExprKind::Negate:
      pen_.sign("-");
      this->expr(operands[0], Precedence::Negate);
      break;
    case ExprKind::Not:
      pen_.keyword("not ");
      this->expr(operands[0], Precedence::Not, in_angles);
      break;
    case ExprKind::Chain: chain(expr, in_angles); break;
    case ExprKind::If: if_expr(expr, in_angles); break;
    case ExprKind::Let:
      pen_.open();
      let_head(expr.target, operands[0]);
      pen_.line(Layout::Break::Together, true, 0);
      this->expr(operands[1], Precedence::Open, in_angles);
      pen_.close();
      break;
    case ExprKind::Variable:
      if (const std::string* value = naming_.value(expr.target)) {
        pen_.literal(*value);
      } else {
        binder(expr.target);
      }
      break;
    case ExprKind::Apply:
    case ExprKind::FunctionCall:
    case ExprKind::BuiltinCall:
      pen_.name(terms_.symbols[expr.name]);
      arguments(expr.operands);
      break;
    case ExprKind::Identifier:
    case ExprKind::Param:
    case ExprKind::Public: pen_.name(terms_.symbols[expr.name]); break;
    default: formula(expr);
  }
}

void Printer::chain(const Expr& expr, bool in_angles) {
  const auto operands = terms_.ids(expr.operands);
  const auto signs = terms_.operators(expr);
  const Precedence own = precedence(expr);
  pen_.open();
  this->expr(operands[0], own == Precedence::Compare ? tighter(own) : own, in_angles);
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if (own == Precedence::Compare) {
      pen_.sign(" ");
    } else {
      pen_.line(Layout::Break::IfNeeded, true, 4);
    }
    pen_.sign(std::string(sign_of(signs[i].kind)) + ' ');
    this->expr(operands[i + 1], tighter(own), in_angles);
  }
  pen_.close();
}

void Printer::if_expr(const Expr& expr, bool in_angles) {
  const auto operands = terms_.ids(expr.operands);
  pen_.open();
  for (std::size_t i = 0; i + 1 < operands.size(); i += 2) {
    pen_.keyword("if ");
    this->expr(operands[i]);
    pen_.keyword(" then ");
    this->expr(operands[i + 1]);
    pen_.line(Layout::Break::Together, true, 0);
    pen_.keyword("else ");
  }
  this->expr(operands.back(), Precedence::Open, in_angles);
  pen_.close();
}

void Printer::list(const Expr& expr) {
  const auto operands = terms_.ids(expr.operands);
  pen_.sign("[");
  if (expr.kind == ExprKind::List) {
    items(operands, false);
  } else if (expr.kind == ExprKind::Range) {
    this->expr(operands[0]);
    pen_.sign("..");
    this->expr(operands[1]);
  } else {
    this->expr(operands[0]);
    pen_.keyword(" for ");
    ranging(expr.target, operands[1]);
    if (operands.size() > 2 && operands[2] != kNone) {
      pen_.keyword(" if ");
      this->expr(operands[2]);
    }
  }
  pen_.sign("]");
}

void Printer::channel(ExprId id, bool barred) {
  const Expr& node = terms_.exprs[id];
  if (node.kind == ExprKind::Index) {
    channel(terms_.ids(node.operands)[0], barred);
    index(terms_.ids(node.operands)[1]);
  } else if (node.kind != ExprKind::Variable) {
    pen_.name(terms_.symbols[node.name], barred);
  } else if (const std::string* value = naming_.value(node.target)) {
    pen_.name(*value, barred);
  } else {
    pen_.name(naming_.bound_name(terms_.symbols, node.name), barred);
  }
}

void Printer::index(ExprId id) {
  pen_.open_index();
  expr(id);
  pen_.close_index();
}

void Printer::ranging(BinderId variable, ExprId domain) {
  binder(variable);
  pen_.keyword(" in ");
  const Expr& range = terms_.exprs[domain];
  if (range.kind != ExprKind::Range) {
    expr(domain, Precedence::Or);
    return;
  }
  expr(terms_.ids(range.operands)[0], Precedence::Or);
  pen_.sign("..");
  expr(terms_.ids(range.operands)[1], Precedence::Or);
}

void Printer::let_head(BinderId variable, ExprId value) {
  pen_.keyword("let ");
  binder(variable);
  pen_.sign(" =");
  pen_.open();
  pen_.line(Layout::Break::Together, true, 2);
  expr(value);
  pen_.close();
  pen_.keyword(" in");
}

void Printer::arguments(Slice list) {
  pen_.sign("(");
  items(terms_.ids(list), false);
  pen_.sign(")");
}

void Printer::sent_values(std::span<const ExprId> values) {
  pen_.spell("<", "⟨", R"(\langle )");
  items(values, true);
  pen_.spell(">", "⟩", R"(\rangle )");
}

void Printer::items(std::span<const ExprId> list, bool in_angles) {
  pen_.open();
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (i > 0) {
      pen_.sign(",");
      pen_.line(Layout::Break::IfNeeded, true, 4);
    }
    expr(list[i], Precedence::Open, in_angles);
  }
  pen_.close();
}

void Printer::binders(Slice list) {
  pen_.sign("(");
  for (std::size_t i = 0; i < list.size; ++i) {
    if (i > 0) pen_.sign(", ");
    binder(terms_.ids(list)[i]);
  }
  pen_.sign(")");
}

void Printer::binder(BinderId id) {
  const Symbol name = terms_.binders[id].name;
  if (name == kNone) {
    pen_.sign("_");
  } else {
    pen_.name(naming_.bound_name(terms_.symbols, name));
  }
}

}  // namespace nupi
