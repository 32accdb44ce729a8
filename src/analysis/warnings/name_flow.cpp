#include "analysis/warnings/name_flow.hpp"

#include "analysis/builtins.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

using Cell = FlowSolver::Cell;
using Step = FlowSolver::Step;

// The first cells are those of the binders, the params and the functions' results, in that order.
class FlowBuilder {
 public:
  FlowBuilder(const Model& model, const Usage& usage)
      : model_(model),
        terms_(model.terms),
        usage_(usage),
        flow_{FlowSolver(result_of(model.functions.size()))},
        publics_(terms_.symbols.size(), kNone),
        number_(constant({Sort::Number})),
        text_(constant({Sort::Text})),
        boolean_(constant({Sort::Boolean})) {}

  NameFlow run() {
    for (std::size_t i = 0; i < model_.params.size(); ++i) {
      solver().add(value_of(i), {Sort::Setting});
      solver().connect(evaluate(model_.params[i].value), value_of(i));
    }
    for (std::size_t i = 0; i < model_.functions.size(); ++i) {
      if (!usage_.closed) make_unknown(model_.functions[i].parameters);
      solver().connect(evaluate(model_.functions[i].body), result_of(i));
    }
    for (std::size_t i = 0; i < model_.definitions.size(); ++i) {
      if (!usage_.closed) make_unknown(model_.definitions[i].parameters);
      walk_process(terms_, model_.definitions[i].body, [&](ProcessId id) { visit(id, usage_.live[i]); });
    }
    solver().solve();
    // A channel with no value is behind an input that nothing feeds. That is the fault, not what follows it.
    for (const NameFlow::Prefix& prefix : flow_.prefixes) {
      if (solver().atoms(prefix.channel).empty()) solver().add(prefix.channel, {});
    }
    solver().solve();
    return std::move(flow_);
  }

 private:
  FlowSolver& solver() { return flow_.solver; }
  [[nodiscard]] Cell value_of(std::size_t param) const {
    return static_cast<Cell>(terms_.binders.size() + param);
  }
  [[nodiscard]] Cell result_of(std::size_t function) const {
    return value_of(model_.params.size() + function);
  }

  Cell constant(Atom atom) {
    const Cell cell = solver().new_cell();
    solver().add(cell, atom);
    return cell;
  }

  void make_unknown(Slice binders) {
    for (const BinderId binder : terms_.ids(binders)) solver().add(binder, {});
  }

  void pass(const std::vector<Cell>& arguments, Slice parameters) {
    for (std::size_t i = 0; i < arguments.size(); ++i)
      solver().connect(arguments[i], terms_.ids(parameters)[i]);
  }

  // A definition that never runs is nobody's partner, but its own comparisons are still looked at.
  void visit(ProcessId id, bool live) {
    const Process& process = terms_.processes[id];
    const Cell subject = evaluate(process.subject);
    std::vector<Cell> arguments = evaluate(process.arguments);
    const auto binders = terms_.ids(process.binders);
    switch (process.kind) {
      case ProcessKind::Input: arguments.assign(binders.begin(), binders.end()); [[fallthrough]];
      case ProcessKind::Output:
        if (!live) break;
        solver().add_prefix(id, process.kind == ProcessKind::Output, subject, std::move(arguments));
        flow_.prefixes.push_back({id, subject});
        break;
      case ProcessKind::Call:
        if (live) pass(arguments, model_.definitions[process.target].parameters);
        break;
      case ProcessKind::New:
        for (const BinderId binder : binders) solver().add(binder, {Sort::Private, binder});
        break;
      case ProcessKind::Let: solver().connect(subject, binders[0]); break;
      case ProcessKind::ParOver:
      case ProcessKind::SumOver: solver().connect(subject, binders[0], Step::Member); break;
      case ProcessKind::Draw:
        if (process.distribution == Distribution::OneOf) {
          solver().connect(arguments[0], binders[0], Step::Member);
        } else {
          solver().connect(process.distribution == Distribution::Bernoulli ? boolean_ : number_, binders[0]);
        }
        break;
      default: break;
    }
  }

  std::vector<Cell> evaluate(Slice exprs) {
    std::vector<Cell> cells;
    cells.reserve(exprs.size);
    for (const ExprId id : terms_.ids(exprs)) cells.push_back(evaluate(id));
    return cells;
  }

  Cell evaluate(ExprId id) {
    if (id == kNone) return kNone;
    const Expr& expr = terms_.exprs[id];
    const std::vector<Cell> operands = evaluate(expr.operands);
    switch (expr.kind) {
      case ExprKind::Variable: return expr.target;
      case ExprKind::Param: return value_of(expr.target);
      case ExprKind::Public: return public_name(expr.name);
      case ExprKind::Text: return text_;
      case ExprKind::Boolean:
      case ExprKind::Not: return boolean_;
      case ExprKind::List: return list_of(operands);
      case ExprKind::Range: return list_of({number_});
      case ExprKind::Comprehension:
        solver().connect(operands[1], expr.target, Step::Member);
        return list_of({operands[0]});
      case ExprKind::Index: return joined({operands[0]}, Step::Index);
      case ExprKind::Let: solver().connect(operands[0], expr.target); return operands[1];
      case ExprKind::If: return conditional(operands);
      case ExprKind::Chain: return chain(id, operands);
      case ExprKind::FunctionCall:
        pass(operands, model_.functions[expr.target].parameters);
        return result_of(expr.target);
      case ExprKind::BuiltinCall: return builtin(static_cast<Builtin>(expr.target), operands);
      default: return number_;
    }
  }

  Cell public_name(Symbol name) {
    if (publics_[name] == kNone) {
      publics_[name] = constant({Sort::Public, name});
      if (!usage_.closed) solver().escape({Sort::Public, name});
    }
    return publics_[name];
  }

  Cell joined(const std::vector<Cell>& cells, Step step = Step::Copy) {
    const Cell result = solver().new_cell();
    for (const Cell cell : cells) solver().connect(cell, result, step);
    return result;
  }

  Cell list_of(const std::vector<Cell>& members) {
    const Cell list = joined(members, Step::Enlist);
    solver().add(list, {.sort = Sort::Nothing, .lists = 1});
    return list;
  }

  Cell conditional(const std::vector<Cell>& operands) {
    const Cell result = joined({operands.back()});
    for (std::size_t i = 1; i < operands.size(); i += 2) solver().connect(operands[i], result);
    return result;
  }

  Cell chain(ExprId id, const std::vector<Cell>& operands) {
    const OperatorKind kind = terms_.operators(terms_.exprs[id]).front().kind;
    if (kind == OperatorKind::Equal || kind == OperatorKind::NotEqual) {
      flow_.comparisons.push_back({id, operands[0], operands[1]});
    }
    if (kind == OperatorKind::Concat) return joined(operands);
    return kind < OperatorKind::Concat ? boolean_ : number_;
  }

  Cell builtin(Builtin which, const std::vector<Cell>& operands) {
    switch (which) {
      case Builtin::Contains: return boolean_;
      case Builtin::Sort:
      case Builtin::Reverse:
      case Builtin::Tail:
      case Builtin::Take:
      case Builtin::Drop:
      case Builtin::Remove: return operands[0];
      case Builtin::Head: return joined(operands, Step::Member);
      case Builtin::Min:
      case Builtin::Max: return joined(operands, operands.size() == 1 ? Step::Member : Step::Copy);
      default: return number_;
    }
  }

  const Model& model_;
  const Terms& terms_;
  const Usage& usage_;
  NameFlow flow_;
  std::vector<Cell> publics_;  // By symbol.
  Cell number_;
  Cell text_;
  Cell boolean_;
};

}  // namespace

NameFlow follow_names(const Model& model, const Usage& usage) { return FlowBuilder(model, usage).run(); }

}  // namespace nupi
