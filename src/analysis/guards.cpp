#include "analysis/guards.hpp"

#include "analysis/graph.hpp"
#include "analysis/head.hpp"
#include "analysis/report.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

// A range may be empty, unless its two ends are written out.
bool is_condition(const Terms& terms, const Process& process) {
  if (process.kind != ProcessKind::ParOver && process.kind != ProcessKind::SumOver)
    return process.kind == ProcessKind::Match || process.kind == ProcessKind::If;
  const Expr& range = terms.exprs[process.subject];
  if (range.kind != ExprKind::Range) return true;
  const Expr& first = terms.exprs[terms.ids(range.operands)[0]];
  const Expr& last = terms.exprs[terms.ids(range.operands)[1]];
  return first.kind != ExprKind::Integer || last.kind != ExprKind::Integer || first.integer > last.integer;
}

// An unresolved call counts as a guard, so that it causes no second error.
bool is_guard(const Terms& terms, const Process& process) {
  return is_prefix(process.kind) || is_condition(terms, process) || process.kind == ProcessKind::CallOrInput;
}

class GuardChecker {
 public:
  GuardChecker(const Model& model, Diagnostics& diagnostics)
      : model_(model), terms_(model.terms), diagnostics_(diagnostics) {}

  void run() {
    find_guards();
    const DependencyGraph calls = unguarded_calls();
    for (const auto& cycle : calls.cycles(size())) report_recursion(cycle);
    calls.inherit(timer_);
    for (const Definition& definition : model_.definitions) {
      walk_process(terms_, definition.body, [&](ProcessId id) {
        if (terms_.processes[id].kind == ProcessKind::Replicate) check_replication(terms_.processes[id]);
      });
      if (!definition.idle) continue;
      if (auto error = check_head(terms_, definition, "idle", definition.span))
        diagnostics_.push_back(*error);
    }
  }

 private:
  // How far `unfold` goes.
  enum class Reach : std::uint8_t {
    Unguarded,  // To prefixes and conditions.
    Head,       // To prefixes and replications.
  };

  [[nodiscard]] std::size_t size() const { return model_.definitions.size(); }

  // Calls visit(ProcessId) on each call and guard that `id` comes to. Returns whether it came to a guard, in
  // a callee too. If it did not, the process is 0, and what follows it after a `;` starts at once.
  template <class Visit>
  bool unfold(ProcessId id, Reach reach, const Visit& visit) const {  // NOLINT(modernize-use-nodiscard)
    bool guarded = false;
    for (; id != kNone; id = terms_.processes[id].next) {
      const Process& process = terms_.processes[id];
      if (reach == Reach::Head && process.kind == ProcessKind::Replicate) return true;
      if (reach == Reach::Head && is_condition(terms_, process)) {
        guarded = true;
      } else if (process.kind == ProcessKind::Call || is_guard(terms_, process)) {
        visit(id);
        return guarded || process.kind != ProcessKind::Call || guard_[process.target] != kNone;
      }
      bool part_guarded = false;
      for (const ProcessId part : terms_.ids(process.parts)) part_guarded |= unfold(part, reach, visit);
      if (part_guarded && process.kind == ProcessKind::Sequence) return true;
      guarded |= part_guarded;
    }
    return guarded;
  }

  // While no callee is known to have a guard, `unfold` passes every call, which is what this needs.
  void find_guards() {
    guard_.assign(size(), kNone);
    std::vector<ProcessId> guards(size(), kNone);
    std::vector<DependencyGraph::Edge> edges;
    for (DefinitionId caller = 0; caller < size(); ++caller) {
      const ProcessId body = model_.definitions[caller].body;
      const bool guarded = unfold(body, Reach::Unguarded, [&](ProcessId id) {
        const Process& process = terms_.processes[id];
        if (process.kind == ProcessKind::Call) edges.emplace_back(caller, process.target);
      });
      if (guarded || body == kNone) guards[caller] = caller;
    }
    DependencyGraph(size(), std::move(edges)).inherit(guards);
    guard_ = std::move(guards);
  }

  DependencyGraph unguarded_calls() {
    timer_.assign(size(), kNone);
    std::vector<DependencyGraph::Edge> edges;
    for (DefinitionId caller = 0; caller < size(); ++caller) {
      unfold(model_.definitions[caller].body, Reach::Unguarded, [&](ProcessId id) {
        const Process& process = terms_.processes[id];
        if (process.kind == ProcessKind::Call) edges.emplace_back(caller, process.target);
        if (process.kind == ProcessKind::After) timer_[caller] = id;
      });
    }
    return {size(), std::move(edges)};
  }

  void report_recursion(const std::vector<DefinitionId>& cycle) {
    std::vector<std::string> names;
    names.reserve(cycle.size());
    for (const DefinitionId id : cycle) names.push_back(terms_.symbols[model_.definitions[id].name]);
    Span call;
    unfold(model_.definitions[cycle.front()].body, Reach::Unguarded, [&](ProcessId id) {
      const Process& process = terms_.processes[id];
      const bool closes = process.kind == ProcessKind::Call && process.target == cycle[1 % cycle.size()];
      if (closes && call.file == kNoFile) call = process.span;
    });
    report_error(diagnostics_, "unguarded-recursion", call,
                 "this recursion passes no prefix and no condition, so it never stops unfolding: " +
                     cycle_text(names));
  }

  // A timer under a callee's condition may never be reached, so that case is left to the run.
  void check_replication(const Process& replication) {
    unfold(replication.next, Reach::Head, [&](ProcessId id) {
      const Process& process = terms_.processes[id];
      const ProcessId timer = process.kind == ProcessKind::Call ? timer_[process.target] : id;
      if (timer == kNone || terms_.processes[timer].kind != ProcessKind::After) return;
      Diagnostic& error = report_error(
          diagnostics_, "replicated-timer", process.span,
          "'after' cannot be at the head of a replication, where endless copies would fall due at once");
      if (timer != id) error.notes.push_back({"this call starts with a timer", terms_.processes[timer].span});
      error.notes.push_back({"to repeat, use recursion: 'def Tick = after(1).(Work | Tick)'"});
    });
  }

  const Model& model_;
  const Terms& terms_;
  Diagnostics& diagnostics_;
  // By definition, through its unguarded calls, or kNone.
  std::vector<DefinitionId> guard_;  // A definition that has a guard.
  std::vector<ProcessId> timer_;     // An `after` that it starts with.
};

}  // namespace

void check_guards(const Model& model, Diagnostics& diagnostics) { GuardChecker(model, diagnostics).run(); }

}  // namespace nupi
