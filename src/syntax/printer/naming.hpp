// What to write for each variable of a term that is printed with values in place of its free variables.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "syntax/term.hpp"

namespace nupi {

class Naming {
 public:
  using ValueOf = std::function<std::string(BinderId)>;

  static Naming of_process(const Terms& terms, ProcessId id, bool with_continuation, const ValueOf& value_of);
  static Naming of_expr(const Terms& terms, ExprId id, const ValueOf& value_of);

  // Null unless the variable is free and has a value.
  [[nodiscard]] const std::string* value(BinderId id) const;
  [[nodiscard]] const std::string& bound_name(const Symbols& symbols, Symbol name) const;

 private:
  struct Variables {
    std::set<BinderId> bound;
    std::set<BinderId> used;

    void note(const Expr& expr);
  };

  void substitute(const Terms& terms, const Variables& variables, const ValueOf& value_of);

  std::map<BinderId, std::string> values_;
  // All binders of one spelling are renamed alike, so each still hides just those that it did.
  std::map<Symbol, std::string> renamed_;
};

}  // namespace nupi
