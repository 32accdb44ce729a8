// What a model's processes do with each public name, so that a formula about it can be checked for slips.
#pragma once

#include <compare>
#include <map>
#include <vector>

#include "analysis/model.hpp"
#include "analysis/spelling.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// The bodies of a model's properties, fairness and measures, with those from the command line.
std::vector<ExprId> formula_roots(const Model& model);

class PublicNames {
 public:
  // The definitions must be resolved.
  PublicNames(const Model& model, Diagnostics& diagnostics);

  // A resolved CanSend, CanReceive or Did must be on a public channel that the model could use so.
  void check_channel(const Expr& atom);
  // Reports a public name that only formulas mention.
  void check_value(const Expr& name, Severity severity);

 private:
  // The shape of an input or output, such as x[_]<_, _>.
  struct Shape {
    bool sends = false;
    std::uint32_t indexes = 0;
    std::uint32_t values = 0;

    auto operator<=>(const Shape&) const = default;
  };
  struct Use {
    std::uint32_t occurrences = 0;
    std::uint32_t as_channel = 0;
    bool declared = false;
    bool bound = false;  // Some variable has this spelling.
  };

  void note_prefix(const Process& process);
  [[nodiscard]] bool is_known(Symbol name) const;
  [[nodiscard]] Shape shape_of(bool sends, ExprId channel, std::uint32_t values) const;
  void check_shape(const Expr& atom, Symbol name);

  const Terms& terms_;
  Diagnostics& diagnostics_;
  bool whole_ = true;      // A syntax error may hide any use.
  std::vector<Use> uses_;  // By symbol.
  std::map<Symbol, std::map<Shape, Span>> shapes_;
  Speller speller_;
};

}  // namespace nupi
