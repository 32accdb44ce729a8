// Makes the terms that a block stands for. They are unresolved, as the parser would leave them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/builtins.hpp"
#include "syntax/declaration.hpp"

namespace nupi {

class TermMaker {
 public:
  using Exprs = std::vector<ExprId>;
  using Names = std::vector<Symbol>;

  explicit TermMaker(Terms& made) : terms(made) {}

  Terms& terms;
  Span place;  // What is made gets this span.

  // A name that the model's text does not have. The same stem gives the same name.
  Symbol hidden(const std::string& stem);

  ExprId name(Symbol symbol);
  Exprs names(const Names& symbols);
  ExprId integer(std::int64_t value);
  ExprId real(double value);
  ExprId boolean(bool value);
  ExprId list(const Exprs& items) { return compound(ExprKind::List, items); }
  ExprId compound(ExprKind kind, const Exprs& operands);
  // A lone operand stands for itself.
  ExprId chain(OperatorKind kind, const Exprs& operands);
  ExprId builtin(Builtin which, const Exprs& arguments);
  ExprId is_false(ExprId value) { return chain(OperatorKind::Equal, {value, boolean(false)}); }
  ExprId item(Symbol list, std::size_t index) {
    return compound(ExprKind::Index, {name(list), integer(static_cast<std::int64_t>(index))});
  }
  ExprId let(Symbol variable, ExprId value, ExprId body);
  // A node has one parent, so each further use of the user's expression needs one of these.
  ExprId copy(ExprId id);

  ProcessId nil();
  ProcessId call(Symbol definition, const Exprs& arguments = {});
  ProcessId input(ExprId channel, const Names& variables, ProcessId next);
  ProcessId output(ExprId channel, const Exprs& values, ProcessId next);
  // A Tau with its rate, an After with its delay, or a Let of one variable.
  ProcessId link(ProcessKind kind, ExprId subject, ProcessId next, const Names& variables = {});
  ProcessId restrict(const Names& fresh, ProcessId next);
  ProcessId when(ExprId condition, ProcessId then, ProcessId otherwise);
  ProcessId sequence(ProcessId first, ProcessId next);
  // A Parallel or a Choice. A lone part stands for itself.
  ProcessId join(ProcessKind kind, const std::vector<ProcessId>& parts);

  Slice binders(const Names& variables);
  Definition definition(Symbol defined, const Names& parameters, ProcessId body);

 private:
  std::map<std::string, Symbol> hidden_;
};

template <class T>
std::vector<T> joined(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace nupi
