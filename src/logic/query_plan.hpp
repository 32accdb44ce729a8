// What a program must be compiled with, for some properties: their plain expressions as queries, and the
// heads and calls that their atoms look at.
#pragma once

#include <unordered_map>

#include "logic/formulas.hpp"
#include "program/compile.hpp"

namespace nupi {

struct QueryPlan {
  CompileOptions options;
  std::unordered_map<ExprId, std::uint32_t> query_of;
};

// Throws RunError.
QueryPlan plan_queries(const Model& model, std::span<const Property> properties,
                       std::span<const Fairness> constraints);

[[noreturn]] void refuse_property(const Expr& at, const char* code, const std::string& message,
                                  Fault fault = Fault::Error);

inline bool is_pattern_atom(ExprKind kind) { return kind >= ExprKind::At && kind <= ExprKind::Did; }
inline bool is_quantifier(ExprKind kind) { return kind == ExprKind::ForAll || kind == ExprKind::Exists; }
// The kind of a connective or a temporal operator.
std::optional<FormulaKind> operator_kind(const Terms& terms, const Expr& expr);
// The quantifiers that make `fairness forall i in 1..N: f => g` one constraint for each value. There are none
// if g uses none of their variables, since they are then just a part of the condition.
std::vector<ExprId> family_of(const Terms& terms, const Fairness& fairness);

}  // namespace nupi
