#include "shape.hpp"

#include <fmt/core.h>

#include <array>

namespace nupi::test {
namespace {

// Each is in the order of its enum.
constexpr auto kOperators =
    std::to_array({"or", "and", "=", "!=", "<", "<=", ">", ">=", "++", "+", "-", "*", "/", "div", "%"});
constexpr auto kProcesses = std::to_array({"0", "in", "out", "tau", "after", "draw", "new", "!", "match",
                                           "if", "let", "par", "sum", "|", "+", ";", "call"});
constexpr auto kValues = std::to_array(
    {"", "", "", "", "now", "list", "range", "for", "index", "neg", "not", "", "if", "let", "", "apply"});
constexpr auto kFormulas = std::to_array(
    {"->",     "EX",     "AX",  "EF",      "AF",       "EG",          "AG",          "EU",    "AU",
     "forall", "exists", "at",  "entered", "can-send", "can-receive", "did",         "count", "events",
     "mean",   "sum",    "min", "max",     "ever",     "first_time",  "time_average"});

std::string binder(const Terms& terms, BinderId id) {
  const Symbol name = terms.binders[id].name;
  return name == kNone ? " $_" : " $" + terms.symbols[name];
}

std::string chain(const Parsed& parsed, const Expr& node) {
  const auto operands = parsed.terms.ids(node.operands);
  std::string text = "{" + parsed.expr(operands[0]);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    const auto kind = static_cast<std::size_t>(parsed.terms.operators(node)[i - 1].kind);
    text += fmt::format(" {} {}", kOperators.at(kind), parsed.expr(operands[i]));
  }
  return text + "}";
}

}  // namespace

Parsed::Parsed(std::string text)
    : declarations(parse_file(sources, sources.add("model.pi", std::move(text)), terms, diagnostics)) {}

std::string Parsed::expr(ExprId id) const {
  const Expr& node = terms.exprs[id];
  switch (node.kind) {
    case ExprKind::Integer: return std::to_string(node.integer);
    case ExprKind::Real: return fmt::format("{}r", node.real);
    case ExprKind::Boolean: return node.integer != 0 ? "true" : "false";
    case ExprKind::Text: return '"' + terms.symbols[node.name] + '"';
    case ExprKind::Identifier: return terms.symbols[node.name];
    case ExprKind::Chain: return chain(*this, node);
    default: break;
  }
  const auto kind = static_cast<std::size_t>(node.kind);
  std::string text = is_formula_only(node.kind)
                         ? kFormulas.at(kind - static_cast<std::size_t>(ExprKind::Implies))
                         : kValues.at(kind);
  if (node.name != kNone) text += " " + terms.symbols[node.name];
  if (node.target != kNone) text += binder(terms, node.target);
  for (const ExprId operand : terms.ids(node.operands)) text += " " + expr(operand);
  return "(" + text + ")";
}

std::string Parsed::process(ProcessId id) const {
  const Process& node = terms.processes[id];
  if (node.kind == ProcessKind::Nil) return "0";
  if (node.kind == ProcessKind::CallOrInput && node.arguments.size == 0) return terms.symbols[node.name];
  std::string text = kProcesses.at(static_cast<std::size_t>(node.kind));
  if (node.kind == ProcessKind::Draw) text += std::to_string(static_cast<int>(node.distribution));
  if (node.name != kNone) text += " " + terms.symbols[node.name];
  if (node.subject != kNone) text += " " + expr(node.subject);
  for (const BinderId bound : terms.ids(node.binders)) text += binder(terms, bound);
  for (const ExprId argument : terms.ids(node.arguments))
    text += argument == kNone ? "" : " " + expr(argument);
  for (const ProcessId part : terms.ids(node.parts)) text += " " + process(part);
  if (node.next != kNone) text += " " + process(node.next);
  return "(" + text + ")";
}

std::string Parsed::report() const {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic, sources);
  return text;
}

std::string process_shape(const std::string& text) {
  const Parsed parsed("def Main = " + text);
  return parsed.diagnostics.empty() ? parsed.process(parsed.declarations.definitions.at(0).body)
                                    : parsed.report();
}

std::string value_shape(const std::string& text) {
  const Parsed parsed("param P = " + text);
  return parsed.diagnostics.empty() ? parsed.expr(parsed.declarations.params.at(0).value) : parsed.report();
}

std::string formula_shape(const std::string& text) {
  const Parsed parsed("property p = " + text);
  return parsed.diagnostics.empty() ? parsed.expr(parsed.declarations.properties.at(0).formula)
                                    : parsed.report();
}

std::string repeat(const std::string& text, std::size_t times) {
  std::string repeated;
  for (std::size_t i = 0; i < times; ++i) repeated += text;
  return repeated;
}

}  // namespace nupi::test
