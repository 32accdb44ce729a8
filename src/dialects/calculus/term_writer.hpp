// Makes .pi terms from the nodes of a tree, with the spans of those nodes.
//
// A translation says which binder it means by each name, and may move binders and substitute names freely.
// `define` then renames whichever binders would capture.
#pragma once

#include <set>
#include <unordered_map>
#include <utility>

#include "analysis/spelling.hpp"
#include "dialects/calculus/tree.hpp"
#include "syntax/declaration.hpp"

namespace nupi::calculus {

// What a name stands for: a variable, or with no binder a public name.
struct Value {
  Symbol name = kNone;
  BinderId binder = kNone;
  Span span;  // Where it was written.
};

// What the names of the source stand for at one point of a translation.
class Scope {
 public:
  struct Mark {
    std::size_t size = 0;
    std::size_t floor = 0;
  };

  [[nodiscard]] Value operator()(Symbol name, Span span) const;
  [[nodiscard]] Value operator()(const Node& name) const { return (*this)(name.name, name.span); }
  void set(Symbol name, Value value);
  // Hides all that is set so far, as on entering another definition.
  void hide_all() { floor_ = entries_.size(); }
  [[nodiscard]] Mark mark() const { return {entries_.size(), floor_}; }
  void restore(Mark mark);

 private:
  struct Entry {
    Symbol name = kNone;
    Value value;
    std::uint32_t hidden = kNone;  // The entry that had this name before.
  };

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> latest_;  // By symbol.
  std::size_t floor_ = 0;
};

class TermWriter {
 public:
  TermWriter(const Tree& tree, Terms& terms, Diagnostics& diagnostics);

  [[nodiscard]] const Tree& tree() const { return tree_; }
  Terms& terms() { return terms_; }
  Scope& scope() { return scope_; }
  Declarations& declarations() { return declarations_; }

  // `wanted`, or that with a number, whichever occurs nowhere yet.
  Symbol fresh(const std::string& wanted);
  // A variable that no name of the source stands for yet.
  Value variable(Symbol name, Span span);
  // Makes a variable, and puts it in scope.
  BinderId bind(Symbol name, Span span);
  std::vector<BinderId> bind(std::span<const NodeId> names);
  [[nodiscard]] std::vector<Value> values(std::span<const NodeId> names) const;
  Slice arguments(std::span<const Value> values);

  // An Input, Output, Tau, New, Match or Mismatch, with no continuation yet.
  ProcessId prefix(const Node& node);
  ProcessId action(Form form, Value channel, Span span);
  ProcessId restriction(std::span<const BinderId> binders, Span span);
  ProcessId nil(Span span);
  ProcessId call(Symbol name, std::span<const Value> values, Span span);
  // A Parallel or Choice.
  ProcessId join(Form form, std::span<const ProcessId> parts, Span span);
  // Makes each process the continuation of the one before.
  ProcessId chain(std::span<const ProcessId> processes);
  void define(Symbol name, Span span, std::span<const BinderId> parameters, ProcessId body);

  // These let the translation go on, and report once for each place.
  void report(Severity severity, std::string code, Span span, std::string message, Note note = {});
  void report_undefined(const Node& name);
  void report_arity(const Node& call, std::size_t wanted, std::size_t given, Span definition);
  [[nodiscard]] bool has_failed() const { return failed_; }
  // Counts work that may grow faster than the file, and fails past a limit.
  void spend(std::size_t work, Span span);

 private:
  ExprId use(Value value);
  ProcessId add(const Process& process);

  const Tree& tree_;
  Terms& terms_;
  Diagnostics& diagnostics_;
  Declarations declarations_;
  Scope scope_;
  Speller defined_;
  std::unordered_map<std::string, std::size_t> last_number_;
  std::set<Span> reported_;
  std::size_t allowance_;
  bool failed_ = false;
};

}  // namespace nupi::calculus
