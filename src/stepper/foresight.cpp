#include "stepper/foresight.hpp"

#include "program/operations.hpp"

namespace nupi {

Foresight::Foresight(const Scene& scene) : scene_(scene), terms_(scene.program().model->terms) {
  const std::vector<PublicName>& publics = scene.program().publics;
  for (NameId name = kSilent + 1; name < publics.size(); ++name) publics_[publics[name].symbol] = name;
}

Foresight::Known Foresight::value_of(ExprId id) {
  const Expr& expr = terms_.exprs[id];
  switch (expr.kind) {
    case ExprKind::Variable: return values_[expr.target];
    case ExprKind::Param: return scene_.program().constants[expr.target];
    case ExprKind::Public:
      return publics_.contains(expr.name) ? Known(Value::name(publics_[expr.name])) : Known();
    case ExprKind::Integer:
      return Value::fits_small(expr.integer) ? Known(Value::small(expr.integer)) : Known();
    case ExprKind::Index: {
      const Known base = value_of(terms_.ids(expr.operands)[0]);
      const Known index = value_of(terms_.ids(expr.operands)[1]);
      if (!base || !base->is_name() || !index) return std::nullopt;
      return Value::name(scene_.scratch().indexed(base->id(), *index));
    }
    case ExprKind::Chain: return arithmetic(expr);
    default: return std::nullopt;
  }
}

Foresight::Known Foresight::arithmetic(const Expr& chain) {
  const auto operands = terms_.ids(chain.operands);
  Known result = value_of(operands[0]);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    const OperatorKind kind = terms_.operators(chain)[i - 1].kind;
    const Known right = value_of(operands[i]);
    if (kind < OperatorKind::Add || !result || !right || !Value::both_small(*result, *right))
      return std::nullopt;
    try {
      result = apply_operator(scene_.scratch(), kind, *result, *right);
    } catch (const ValueError&) {
      return std::nullopt;
    }
  }
  return result;
}

}  // namespace nupi
