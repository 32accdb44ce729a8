#include "dialects/calculus/capture.hpp"

#include <unordered_map>

#include "syntax/walk.hpp"

namespace nupi::calculus {
namespace {

class Renamer {
 public:
  Renamer(Terms& terms, const std::function<Symbol(Symbol)>& fresh) : terms_(terms), fresh_(fresh) {}

  void bind(Slice binders) {
    const std::size_t first = open_.size();
    for (const BinderId id : terms_.ids(binders)) {
      std::vector<std::size_t>& same = in_scope_[terms_.binders[id].name];
      if (!same.empty() && same.back() >= first) rename_innermost(same);  // .pi allows a name once in a list.
      same.push_back(open_.size());
      open_.push_back(id);
    }
  }

  void process(ProcessId id) {
    const std::size_t outer = open_.size();
    for (; id != kNone; id = terms_.processes[id].next) {
      const Process& node = terms_.processes[id];
      if (node.kind == ProcessKind::CallOrInput && node.name != kNone) uncover(node.name, kNone);
      walk_own_exprs(terms_, node, [&](ExprId use) {
        const Expr& expr = terms_.exprs[use];
        if (expr.kind != ExprKind::Identifier) return;
        if (expr.target == kNone || terms_.binders[expr.target].name == expr.name)
          uncover(expr.name, expr.target);
        if (expr.target != kNone) variables_.push_back(use);
      });
      bind(node.binders);
      for (const ProcessId part : terms_.ids(node.parts)) process(part);
    }
    for (; open_.size() > outer; open_.pop_back()) {
      std::vector<std::size_t>& same = in_scope_[terms_.binders[open_.back()].name];
      if (!same.empty()) same.pop_back();
    }
  }

  void respell() {
    for (const ExprId use : variables_) {
      Expr& expr = terms_.exprs[use];
      expr.name = terms_.binders[expr.target].name;
      expr.target = kNone;
    }
  }

 private:
  void uncover(Symbol name, BinderId meant) {
    std::vector<std::size_t>& same = in_scope_[name];
    while (!same.empty() && open_[same.back()] != meant) rename_innermost(same);
  }

  // Nothing can hide its new name, so it needs no more watching.
  void rename_innermost(std::vector<std::size_t>& same) {
    Binder& binder = terms_.binders[open_[same.back()]];
    binder.name = fresh_(binder.name);
    same.pop_back();
  }

  Terms& terms_;
  const std::function<Symbol(Symbol)>& fresh_;
  std::vector<BinderId> open_;
  std::unordered_map<Symbol, std::vector<std::size_t>> in_scope_;  // Into `open_`, innermost last.
  std::vector<ExprId> variables_;
};

}  // namespace

void avoid_capture(Terms& terms, const Definition& definition, const std::function<Symbol(Symbol)>& fresh) {
  Renamer renamer(terms, fresh);
  renamer.bind(definition.parameters);
  renamer.process(definition.body);
  renamer.respell();
}

}  // namespace nupi::calculus
