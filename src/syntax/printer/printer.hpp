// Decides the brackets and the places to break. Most callers want syntax/print.hpp instead.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "syntax/printer/naming.hpp"
#include "syntax/printer/pen.hpp"

namespace nupi {

class Printer {
 public:
  // From the loosest to the tightest. `Open` is an `if`, a `let` or a quantifier, which reaches as far right
  // as it can.
  enum class Precedence : std::uint8_t {
    Open,
    Implies,
    Or,
    And,
    Not,
    Compare,
    Concat,
    Add,
    Multiply,
    Negate,
    Atom
  };

  Printer(const Terms& terms, Notation notation, Naming naming = {})
      : terms_(terms), pen_(notation), naming_(std::move(naming)) {}

  Pen& pen() { return pen_; }

  void process(ProcessId id) { process(id, {}); }
  void prefix(const Process& process);
  // `in_angles`: it stands in an output, where `>` cannot compare.
  void expr(ExprId id, Precedence least = Precedence::Open, bool in_angles = false);
  // (a, b)
  void binders(Slice list);

 private:
  enum class Level : std::uint8_t { Parallel, Choice, Sequence, Form };
  // Where a process stands.
  struct Place {
    Level least = Level::Parallel;
    bool before_semicolon = false;  // A prefix here would reach over it.
    bool before_else = false;       // An `if` with no `else` here would take it.
    bool after_else = false;        // An `if` here lines up with the one before.
  };
  enum class Closer : std::uint8_t { Group, Bracket };

  void process(ProcessId id, Place place);
  bool form(const Process& process, Place& place, std::vector<Closer>& closers);
  [[nodiscard]] bool needs_brackets(const Process& process, Place place) const;
  bool prefixed(const Process& process, Place& place);
  void joined(const Process& process);
  void sequence(const Process& process);
  bool conditional(const Process& process, Place& place, std::vector<Closer>& closers);
  void cover(const Process& process);
  void restriction(const Process& process);
  void rate(ExprId id);
  [[nodiscard]] bool is_nil(ProcessId id) const;
  [[nodiscard]] bool would_seem_to_bind(ProcessId id, bool bracketed) const;

  [[nodiscard]] Precedence precedence(const Expr& expr) const;
  void bare_expr(const Expr& expr, bool in_angles);
  void chain(const Expr& expr, bool in_angles);
  void if_expr(const Expr& expr, bool in_angles);
  void list(const Expr& expr);
  void channel(ExprId id, bool barred);
  void index(ExprId id);
  void ranging(BinderId variable, ExprId domain);
  void let_head(BinderId variable, ExprId value);
  void arguments(Slice list);
  void sent_values(std::span<const ExprId> values);
  void items(std::span<const ExprId> list, bool in_angles);
  void binder(BinderId id);

  void formula(const Expr& expr);
  void temporal(const Expr& expr);
  void measure_form(const Expr& expr);
  void pattern(const Expr& atom);

  const Terms& terms_;
  Pen pen_;
  Naming naming_;
};

}  // namespace nupi
