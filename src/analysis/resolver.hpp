// Gives every name its meaning, in place: a variable, else a param, else a public name.
#pragma once

#include <utility>
#include <vector>

#include "analysis/model.hpp"
#include "analysis/spelling.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// All of the model's text must be parsed before one is made, since its tables are indexed by symbol.
class Resolver {
 public:
  Resolver(Model& model, Diagnostics& diagnostics);

  void resolve_model();

 private:
  friend class FormulaResolver;  // It shares the scopes and the tables.

  struct Binding {
    BinderId binder = kNone;
    bool stopped = false;     // It would be in scope, had its prefix not stopped at a `;`.
    std::uint32_t order = 0;  // The length of the undo log when it was made.
  };

  // A scope is the length of the undo log when it opens.
  [[nodiscard]] std::size_t open_scope() const { return undo_.size(); }
  void close_scope(std::size_t scope);
  void set_binding(Symbol name, Binding binding);
  void bind(BinderId id);
  void bind_all(Slice binders);
  [[nodiscard]] bool is_variable(Symbol name) const;
  [[nodiscard]] bool is_wildcard(const Expr& expr) const;

  void resolve_expr(ExprId id);
  void resolve_identifier(Expr& expr);
  void resolve_application(Expr& expr);

  void resolve_process(ProcessId id);
  void resolve_node(ProcessId id);
  void resolve_sequence(ProcessId id);
  void mark_stopped_binders(ProcessId id);
  void classify(ProcessId id);
  void make_call(Process& call);
  void make_input(ProcessId id);
  void report_undefined_call(const Process& call);

  void check_public(Symbol name, Span span, std::string_view keyword);
  void check_input(const Process& input);
  void report_arity(Span span, Symbol name, std::uint32_t expected, std::uint32_t given, Span declared);

  Model& model_;
  Terms& terms_;
  Diagnostics& diagnostics_;
  // By symbol.
  std::vector<std::uint32_t> definition_of_;
  std::vector<std::uint32_t> function_of_;
  std::vector<std::uint32_t> param_of_;
  std::vector<std::uint32_t> observed_of_;
  std::vector<Binding> bindings_;

  std::vector<std::pair<Symbol, Binding>> undo_;
  bool in_harness_ = false;  // A test may receive on an observed channel.
  Speller definition_names_;
  Speller function_names_;
};

}  // namespace nupi
