// From a term to the processes that wait in it: all that the language decides with no step.
#pragma once

#include "reference/state.hpp"

namespace nupi::reference {

struct Options {
  bool untimed = false;
  std::set<DefinitionId> counted;  // The processes at these heads are never garbage.
};

struct Call {
  DefinitionId definition = kNone;
  Values arguments;
};

// What can be read off a model's text.
class Source {
 public:
  explicit Source(const Model& loaded, Options chosen = {});

  [[nodiscard]] const Process& at(ProcessId place) const { return model.terms.processes[place]; }
  // Just those of the bindings that the term at `place` uses.
  [[nodiscard]] Bindings free_at(ProcessId place, Bindings bindings) const;
  [[nodiscard]] bool is_at_rest(const Part& part) const;
  [[nodiscard]] bool is_observed(const Value& channel) const;
  [[nodiscard]] bool is_visible(const Value& channel) const;  // Public or observed.
  [[nodiscard]] bool reads_clock() const { return reads_clock_; }
  // Whether a part waits at a counted head. A replication's copies do not wait yet.
  [[nodiscard]] bool is_at(const Part& part, DefinitionId definition) const;

  const Model& model;
  Options options;

 private:
  const std::set<BinderId>& visit(ProcessId place);
  void visit(ExprId id, std::set<BinderId>& used);
  void mark_head(ProcessId place, std::set<ProcessId>& head);

  std::map<ProcessId, std::set<BinderId>> used_;  // For each place that Main can reach.
  std::set<std::uint32_t> functions_seen_;
  std::set<ProcessId> idle_heads_;
  std::map<DefinitionId, std::set<ProcessId>> counted_heads_;
  bool reads_clock_ = false;
};

struct Unfolder {
  const Source& source;
  Ticks now = 0;
  PrivateName names_made = 0;
  int depth = 0;
  std::vector<Call> calls;  // Those made so far, but for those in a replication.

  Soup operator()(ProcessId place, const Bindings& bindings);
  [[nodiscard]] Evaluator evaluator() const { return {source.model, now}; }
};

void append(Soup& soup, const Soup& more);

}  // namespace nupi::reference
