#include <algorithm>
#include <ranges>

#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMaxVariablesTried = 16;

class ScopeChecker {
 public:
  ScopeChecker(const Model& model, const Usage& usage, Diagnostics& diagnostics)
      : model_(model),
        terms_(model.terms),
        usage_(usage),
        diagnostics_(diagnostics),
        params_(speller_of(model.params, terms_.symbols)),
        names_(terms_.symbols.size()),
        hidden_(terms_.binders.size()) {}

  void run() {
    for (const Definition& definition : model_.definitions) {
      start_ = definition.span;
      for (const BinderId binder : terms_.ids(definition.parameters)) bind({binder});
      visit(definition.body);
      close_scope(0);
    }
  }

 private:
  struct Binding {
    BinderId binder = kNone;
    const Process* form = nullptr;  // Null for a parameter.

    [[nodiscard]] bool is(ProcessKind kind) const { return form != nullptr && form->kind == kind; }
    // Inputs and parameters take what they are given; the other forms are written for the sake of the name.
    [[nodiscard]] bool is_chosen() const { return form != nullptr && !is(ProcessKind::Input); }
  };
  struct Name {
    Binding open;
    Binding closed;  // The last whose scope has ended.
  };
  struct Entry {
    Binding binding;
    Binding outer;
  };

  [[nodiscard]] const Binder& binder_of(Binding binding) const { return terms_.binders[binding.binder]; }
  [[nodiscard]] const std::string& name_of(Binding binding) const {
    return terms_.symbols[binder_of(binding).name];
  }

  void visit(ProcessId id) {
    const std::size_t scope = scope_.size();
    for (; id != kNone; id = terms_.processes[id].next) {
      const Process& process = terms_.processes[id];
      walk_own_exprs(terms_, process, [&](ExprId expr) {
        if (terms_.exprs[expr].kind == ExprKind::Public) check_public(terms_.exprs[expr], process);
      });
      for (const BinderId binder : terms_.ids(process.binders)) bind({binder, &process});
      for (const ProcessId part : terms_.ids(process.parts)) visit(part);
    }
    close_scope(scope);
  }

  // Receiving a newer value under an old name is an idiom, and so is making one reply channel after another.
  void bind(Binding binding) {
    const Symbol name = binder_of(binding).name;
    if (name == kNone) return;
    const Binding outer = std::exchange(names_[name].open, binding);
    scope_.push_back({binding, outer});
    if (outer.binder == kNone || name_of(binding).starts_with('_')) return;
    const bool lost = !usage_.variables[outer.binder];
    if (!lost && outer.is(ProcessKind::New) == binding.is(ProcessKind::New)) return;
    hidden_[outer.binder] = true;
    report_warning(
        diagnostics_, "shadowed", binder_of(binding).span,
        fmt::format("this '{}' hides another{}", name_of(binding), lost ? ", which is never used" : ""))
        .notes.push_back({"the other is bound here", binder_of(outer).span});
  }

  void close_scope(std::size_t scope) {
    for (; scope_.size() > scope; scope_.pop_back()) {
      const auto [binding, outer] = scope_.back();
      names_[binder_of(binding).name] = {outer, binding};
      const bool only_repeats = binding.is(ProcessKind::ParOver) || binding.is(ProcessKind::SumOver);
      if (!binding.is_chosen() || only_repeats || hidden_[binding.binder] || !is_unused(binding)) continue;
      report_warning(diagnostics_, "unused", binder_of(binding).span,
                     fmt::format("'{}' is never used", name_of(binding)));
    }
  }

  [[nodiscard]] bool is_unused(Binding binding) const {
    return !usage_.variables[binding.binder] && !name_of(binding).starts_with('_');
  }

  void check_public(const Expr& use, const Process& process) {
    const PublicUse& uses = usage_.publics[use.name];
    if (check_just_outside(use, uses) || uses.count > 1 || uses.observed) return;
    const std::string& name = terms_.symbols[use.name];
    for (const Entry& entry : scope_ | std::views::reverse | std::views::take(kMaxVariablesTried)) {
      if (!is_unused(entry.binding) || !is_near_miss(name, name_of(entry.binding))) continue;
      report_near_miss(diagnostics_, use.span, name, name_of(entry.binding));
      return;
    }
    // `print<size, SIZE>` has a label.
    const Expr* root = process.kind == ProcessKind::Output ? &index_root(terms_, process.subject) : nullptr;
    const bool logged =
        root != nullptr && root->kind == ExprKind::Public && usage_.publics[root->name].observed;
    if (logged || uses.as_channel) return;
    if (const auto param = params_.misspelt(name)) report_near_miss(diagnostics_, use.span, name, *param);
  }

  // A name that is public earlier on is taken to be meant, unless a `new` with no brackets is to blame.
  bool check_just_outside(const Expr& use, const PublicUse& uses) {
    const Binding closed = names_[use.name].closed;
    if (!closed.is_chosen() || uses.observed) return false;
    const Span bound = binder_of(closed).span;
    if (bound.file != start_.file || bound.begin < start_.begin || bound.begin > use.span.begin) return false;
    const bool covers_one_form = closed.is(ProcessKind::New) && !closed.form->bracketed &&
                                 !terms_.processes[closed.form->next].bracketed;
    if (uses.first != use.span && !covers_one_form) return false;
    names_[use.name].closed = {};
    report_warning(diagnostics_, "out-of-scope", use.span,
                   fmt::format("this '{0}' is a public name, not the {1} '{0}' just before it",
                               name_of(closed), closed.is(ProcessKind::New) ? "private" : "variable"))
        .notes.push_back({"this binds it only in the one form that follows; brackets extend that", bound});
    return true;
  }

  const Model& model_;
  const Terms& terms_;
  const Usage& usage_;
  Diagnostics& diagnostics_;
  Speller params_;
  std::vector<Name> names_;   // By symbol.
  std::vector<bool> hidden_;  // By binder: it was reported as shadowed.
  std::vector<Entry> scope_;
  Span start_;  // Of the definition at hand.
};

}  // namespace

void warn_of_scopes(const Model& model, const Usage& usage, Diagnostics& diagnostics) {
  ScopeChecker(model, usage, diagnostics).run();
}

}  // namespace nupi
