// Code for expressions.
#pragma once

#include "program/emitter.hpp"

namespace nupi {

class ExpressionCompiler {
 public:
  explicit ExpressionCompiler(Emitter& out);

  void compile_functions();
  // A block that returns the query's value.
  Address compile_query(const Query& query, Symbol declaration);

  // Where the value will be. A register taken for it stays taken.
  Operand value(ExprId id);
  std::vector<Operand> values(Slice ids);
  // Falls through if the condition holds. Returns the jumps to land where it does not.
  std::vector<Address> condition(ExprId id);

  // A loop over a range or a list. The body goes between these two calls.
  struct Loop {
    Address start;
    Operand item;
  };
  Loop begin_loop(ExprId over);
  void end_loop(Address start);

 private:
  void into(Operand target, ExprId id);
  void returned(ExprId id);
  void chain(Operand target, const Expr& expr);
  void truth(Operand target, ExprId id);
  void list(Operand target, ExprId id);
  void jump_if(bool wanted, ExprId id, std::vector<Address>& jumps);
  void jump_on_logic(bool wanted, const Expr& chain, std::vector<Address>& jumps);
  void announce(Comparing how, Operand left, Operand right, Span span);
  void land(const std::vector<Address>& jumps);
  [[nodiscard]] std::optional<OperatorKind> first_operator(const Expr& expr) const;

  Emitter& out_;
  const Terms& terms_;
  std::vector<Address> functions_;
  std::unordered_map<ExprId, Operand> holes_;
};

}  // namespace nupi
