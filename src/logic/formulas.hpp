// Properties as the checker sees them: with quantifiers unrolled and constants folded.
#pragma once

#include <map>

#include "program/calculator.hpp"
#include "space/states/expander.hpp"

namespace nupi {

using FormulaId = std::uint32_t;

enum class FormulaKind : std::uint8_t {
  False,
  True,
  Seen,   // The watch `index` has a tally above 0.
  Count,  // That tally, as a number. Only a Computed has it for an operand.
  Done,
  Deadlock,
  Computed,  // The query `index`, of the bindings and the operands.
  Not,
  And,
  Or,
  Implies,
  EX,
  AX,
  EF,
  AF,
  EG,
  AG,
  EU,
  AU,
};

// The value of a quantifier's variable.
struct Binding {
  BinderId variable = kNone;
  Words value;
  std::string text;
};

struct Formula {
  FormulaKind kind = FormulaKind::True;
  std::vector<FormulaId> operands;
  std::uint32_t index = 0;
  bool propositional = true;  // It has no temporal operator.
  ExprId source = kNone;
  std::shared_ptr<const std::vector<Binding>> bindings;
};

// A property is vacuous if it holds though `formula` is false.
struct Premise {
  FormulaId formula;
  std::string failure;  // Such as "'at Busy' never holds".
};

struct Claim {
  std::string name;
  FormulaId formula = 0;
  std::vector<Premise> premises;
};

// If `condition` holds again and again, so does `goal`.
struct FairnessPair {
  FormulaId condition = 0;
  FormulaId goal = 0;
};

struct Formulas {
  std::shared_ptr<const Program> program;
  std::vector<Formula> all;  // Each comes after its operands.
  std::vector<Watch> watches;
  std::vector<Claim> claims;
  std::vector<FairnessPair> fairness;
  FormulaId ends = 0;  // Done or deadlock.

  const Formula& operator[](FormulaId id) const { return all[id]; }
  // As written, with the values of quantified variables put in.
  [[nodiscard]] std::string text(FormulaId id) const;
};

// What the model's properties and measures make part of its states.
CompileOptions state_options(const Model& model);

// Compiles the model for these properties. Throws RunError.
Formulas ground(const std::shared_ptr<const Model>& model, std::span<const Property> properties);

// Decides propositional formulas in one state. Each thread needs its own. Throws RunError.
class Judge {
 public:
  explicit Judge(const Formulas& formulas) : formulas_(&formulas), calculator_(*formulas.program) {}

  bool holds(FormulaId id, const Facts& facts);

 private:
  bool compute(const Formula& formula, const Facts& facts);

  const Formulas* formulas_;
  Calculator calculator_;
};

// Runs a query on the bindings and further arguments.
Value run_query(Calculator& calculator, Address entry, std::span<const Binding> bindings,
                std::span<const Value> more = {});

// Throws unless the value of the expression is true or false.
bool need_truth(const Program& program, const Heap& heap, Value value, ExprId source);

}  // namespace nupi
