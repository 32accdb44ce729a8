// The patterns of `at`, `entered`, `can` and `did`, for properties and measures alike.
#pragma once

#include <functional>

#include "program/compile.hpp"
#include "program/flat_value.hpp"

namespace nupi {

// The plain expressions in an atom's patterns. They must be compiled as queries to build its Pattern.
// `captured` is the variable of `mean(t in ...)` and the like.
std::vector<ExprId> pattern_leaves(const Terms& terms, ExprId atom, BinderId captured = kNone);

// Asks for what the machine must keep or announce so that the atom can be decided.
void watch_atom(const Model& model, ExprId atom, CompileOptions& options);

// The arguments of the definition at whose head a process waits. Those that nothing looks at may be 0.
std::vector<Value> arguments_at_head(const Program& program, const Site& site,
                                     std::span<const Value> variables);

class Pattern {
 public:
  // `evaluate` gives the value of each of the pattern_leaves, in `heap`. The pattern then suits any heap.
  Pattern(const Terms& terms, ExprId atom, const Heap& heap, const std::function<Value(ExprId)>& evaluate,
          BinderId captured = kNone);

  // For `at` and `entered`.
  [[nodiscard]] bool matches(const Heap& heap, std::span<const Value> arguments,
                             Value* captured = nullptr) const;
  // For `did` and `can`. The caller checks that the channel is visible: Machine::is_visible.
  [[nodiscard]] bool matches(const Heap& heap, NameId channel, std::span<const Value> message,
                             Value* captured = nullptr) const;
  [[nodiscard]] bool matches_channel(const Heap& heap, NameId channel, std::size_t arity,
                                     Value* captured = nullptr) const;
  // Whether every argument or value is a wildcard.
  [[nodiscard]] bool takes_any_values() const;

  // Patterns that differ only in their numbers, names and texts have one outline. That matches whatever they
  // do, and as it does so it turns a captured 0 into the key that a matching pattern must have.
  [[nodiscard]] Pattern outline() const;
  [[nodiscard]] Value key() const;
  // Good only for `matches_channel`.
  [[nodiscard]] Pattern without_values() const;

  auto operator<=>(const Pattern&) const = default;

 private:
  Words channel_;
  Words values_;
  std::size_t arity_ = 0;
};

}  // namespace nupi
