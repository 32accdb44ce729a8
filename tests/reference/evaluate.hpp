// The meaning of expressions, by recursion over their terms.
#pragma once

#include <map>

#include "analysis/model.hpp"
#include "reference/value.hpp"

namespace nupi::reference {

using Bindings = std::map<BinderId, Value>;

// Time is counted in billionths, so that delays which agree to nine places tie.
using Ticks = std::int64_t;
inline constexpr double kTicksPerUnit = 1e9;

struct Evaluator {
  const Model& model;
  Ticks now = 0;

  Value operator()(ExprId id, const Bindings& bindings) const;
  [[nodiscard]] Values all(Slice ids, const Bindings& bindings) const;
  [[nodiscard]] double rate(ExprId id, const Bindings& bindings) const;  // kInstant for kNone.
  // Adds the binders, with the given values, to `outer`.
  [[nodiscard]] Bindings bind(Slice binders, const Values& values, Bindings outer = {}) const;
};

}  // namespace nupi::reference
