// Terms: the processes and expressions of a model, as written.
//
// Nodes live in flat arrays and refer to each other by index, so no destructor recurses. The parser bounds
// the nesting of every child by kMaxNesting except `Process::next`, along which a chain may be as long as
// the file. A walk may therefore recurse into the other children, but must follow `next` in a loop.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/source.hpp"

namespace nupi {

// How deep brackets may nest. One bracket can hold several levels of terms, as in `(a | b + c ; d)`.
inline constexpr std::uint32_t kMaxBrackets = 1024;
inline constexpr std::uint32_t kMaxNesting = 5000;

using Symbol = std::uint32_t;  // An interned identifier or text.
using ExprId = std::uint32_t;
using ProcessId = std::uint32_t;
using BinderId = std::uint32_t;
inline constexpr std::uint32_t kNone = UINT32_MAX;

// A run of items in one of the pools of `Terms`.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

// One binding occurrence of a variable. `_` has the name kNone.
struct Binder {
  Symbol name = kNone;
  Span span;
};

enum class OperatorKind : std::uint8_t {
  Or,
  And,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Concat,
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
};

struct Operator {
  OperatorKind kind = OperatorKind::Add;
  Span span;
};

enum class ExprKind : std::uint8_t {
  Integer,  // `integer`
  Real,     // `real`
  Boolean,  // `integer` is 0 or 1
  Text,     // `name` holds the text, with its escapes undone
  Now,
  List,           // [operands...]
  Range,          // operands[0]..operands[1], after `in` or as the list `[a..b]`
  Comprehension,  // [operands[0] for `target` in operands[1] if operands[2]]; the condition is optional
  Index,          // operands[0][operands[1]], of a list or a channel
  Negate,         // -operands[0]
  Not,            // not operands[0]
  Chain,          // operands joined, from the left, by `operators` of one precedence; a comparison has one
  If,             // if operands[0] then operands[1] else if operands[2] then ... else operands.back()
  Let,            // let `target` = operands[0] in operands[1]

  // The parser makes these two, and analysis turns them into the kinds below. `name` stays.
  Identifier,
  Apply,  // name(operands...)

  Variable,      // `target` is its BinderId
  Param,         // `target` indexes Model::params
  Public,        // a public name
  FunctionCall,  // `target` indexes Model::functions
  BuiltinCall,   // `target` is a Builtin

  // The rest occur only in properties, fairness and measures. A pattern is Wildcard, an Index of two
  // patterns, or an expression of the kinds above. A channel is a pattern whose root is not Wildcard.
  //
  // Analysis allows Events to TimeAverage, and Steps, only in a measure. It allows a temporal operator only
  // in a property or fairness, with nothing above it but Not, `and`, `or`, Implies, quantifiers and others
  // like it.
  Implies,  // operands[0] -> operands[1]
  EX,       // EX operands[0], and so on
  AX,
  EF,
  AF,
  EG,
  AG,
  EU,      // E[operands[0] U operands[1]]
  AU,      // A[operands[0] U operands[1]]
  ForAll,  // forall `target` in operands[0]: operands[1]
  Exists,

  // Analysis sets `target` to index Model::definitions. With no operands, any arguments match.
  At,          // at name(patterns...)
  Entered,     // entered name(patterns...)
  CanSend,     // can operands[0]<patterns...>
  CanReceive,  // can operands[0](wildcards...)
  Did,         // did operands[0]<patterns...>

  Count,        // count(operands[0]), an At
  Events,       // events(operands[0]), a Did or an Entered
  MeanSent,     // mean(`target` in operands[0]), a Did where one pattern or index is the Variable `target`
  SumSent,      // sum(...), likewise
  MinSent,      // min(...)
  MaxSent,      // max(...)
  Ever,         // ever(operands[0])
  FirstTime,    // first_time(operands[0])
  TimeAverage,  // time_average(operands[0])

  // Analysis makes these from an Identifier.
  Deadlock,
  Done,
  Steps,
  Wildcard,  // _
};

// The word that starts a form from Implies on.
std::string_view formula_word(ExprKind kind);
constexpr bool is_formula_only(ExprKind kind) { return kind >= ExprKind::Implies; }
constexpr bool is_temporal(ExprKind kind) { return kind >= ExprKind::EX && kind <= ExprKind::AU; }
// Whether `target` is a variable that the expression itself binds.
constexpr bool binds_target(ExprKind kind) {
  return kind == ExprKind::Let || kind == ExprKind::Comprehension || kind == ExprKind::ForAll ||
         kind == ExprKind::Exists || (kind >= ExprKind::MeanSent && kind <= ExprKind::MaxSent);
}

struct Expr {
  ExprKind kind = ExprKind::Integer;
  Span span;
  Symbol name = kNone;
  std::uint32_t target = kNone;
  Slice operands;   // ExprIds
  Slice operators;  // Operators
  std::int64_t integer = 0;
  double real = 0;
};

enum class Distribution : std::uint8_t { Bernoulli, UniformInt, OneOf, Uniform, Exponential, Normal };

enum class ProcessKind : std::uint8_t {
  Nil,
  // Prefixes. Their span covers the prefix alone, and `next` is a Nil node where `.0` was left out.
  Input,   // subject(binders).next
  Output,  // subject<arguments>.next
  Tau,     // tau@subject.next; with no rate, `subject` is kNone
  After,   // after(subject).next
  Draw,    // draw binders[0] ~ distribution(arguments).next

  New,        // (new binders) next; `arguments` has a rate, or kNone, for each binder
  Replicate,  // !next
  Match,      // [subject]next, where the subject is a Chain with one `=` or `!=`
  If,         // if subject then parts[0] else next; `next` is a Nil node where `else 0` was left out
  Let,        // let binders[0] = subject in next
  ParOver,    // par binders[0] in subject: next
  SumOver,    // sum binders[0] in subject: next
  Parallel,   // parts[0] | parts[1] | ...
  Choice,     // parts[0] + parts[1] + ...
  Sequence,   // parts[0] ; next

  // `name(arguments)` or `name` with no dot after it. Analysis turns it into a Call or an Input.
  CallOrInput,
  Call,  // `target` indexes Model::definitions
};

struct Process {
  ProcessKind kind = ProcessKind::Nil;
  Distribution distribution = Distribution::Bernoulli;
  bool bracketed = false;  // It was written inside round brackets.
  Span span;
  Symbol name = kNone;
  std::uint32_t target = kNone;
  ExprId subject = kNone;
  Slice arguments;  // ExprIds
  Slice binders;    // BinderIds
  Slice parts;      // ProcessIds
  ProcessId next = kNone;
};

constexpr bool is_prefix(ProcessKind kind) { return kind >= ProcessKind::Input && kind <= ProcessKind::Draw; }

class Symbols {
 public:
  Symbols();
  Symbols(const Symbols& other);
  Symbols(Symbols&& other) noexcept;
  Symbols& operator=(Symbols other) noexcept;
  ~Symbols();

  Symbol intern(std::string_view text);
  // kNone if the text was never interned.
  [[nodiscard]] Symbol find(std::string_view text) const;
  [[nodiscard]] const std::string& operator[](Symbol symbol) const { return texts_[symbol]; }
  [[nodiscard]] std::size_t size() const { return texts_.size(); }

 private:
  struct Index;
  std::vector<std::string> texts_;
  std::unique_ptr<Index> index_;
};

// All the terms of a model, from all of its files. Each node has one parent.
struct Terms {
  Symbols symbols;
  std::vector<Process> processes;
  std::vector<Expr> exprs;
  std::vector<Binder> binders;
  std::vector<std::uint32_t> id_pool;
  std::vector<Operator> operator_pool;

  [[nodiscard]] std::span<const std::uint32_t> ids(Slice slice) const {
    return std::span(id_pool).subspan(slice.first, slice.size);
  }
  [[nodiscard]] std::span<const Operator> operators(const Expr& chain) const {
    return std::span(operator_pool).subspan(chain.operators.first, chain.operators.size);
  }

  ProcessId add(const Process& process);
  ExprId add(const Expr& expr);
  BinderId add(const Binder& binder);
  Slice add_ids(std::span<const std::uint32_t> items);
  Slice add_operators(std::span<const Operator> items);
};

}  // namespace nupi
