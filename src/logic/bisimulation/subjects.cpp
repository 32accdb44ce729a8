#include "logic/bisimulation/subjects.hpp"

#include <fmt/core.h>

#include "analysis/warnings/usage.hpp"
#include "program/calculator.hpp"
#include "syntax/walk.hpp"

namespace nupi::bisimulation {
namespace {

class Preparer {
 public:
  Preparer(Model& model, const SubjectOptions& options)
      : model_(model),
        terms_(model.terms),
        options_(options),
        roles_(terms_.symbols.size()),
        functions_seen_(model.functions.size()),
        params_seen_(model.params.size()) {
    for (const RatedChannel& channel : model.rated_channels) roles_[channel.name].rated = true;
    for (const Observed& observed : model.observed) roles_[observed.name].constant = true;
    for (const Symbol name : options.distinct) roles_[name].constant = true;
    roles_[model.print].constant = true;
  }

  // Empties the other definitions, and returns the public names that these use.
  const std::vector<Symbol>& keep_only(const std::vector<bool>& reached) {
    for (DefinitionId id = 0; id < reached.size(); ++id) {
      Definition& definition = model_.definitions[id];
      if (!reached[id]) definition.body = terms_.add(Process{.span = definition.span});
      owner_ = definition.name;
      walk_process(terms_, definition.body, [&](ProcessId process) { visit(terms_.processes[process]); });
    }
    while (!to_visit_.empty()) {
      const auto [owner, body] = to_visit_.back();
      to_visit_.pop_back();
      owner_ = owner;
      walk_expr(terms_, body, [&](ExprId id) { visit(terms_.exprs[id], false); });
    }
    return used_;
  }

  void run(Subjects& subjects) {
    const std::vector<bool> reached = reachable_from(model_, subjects.roots);
    keep_only(reached);
    refuse_stopped_channels();
    model_.rated_channels.clear();
    model_.main = kNone;
    if (!options_.open) return;

    for (const Symbol name : used_)
      (roles_[name].constant ? subjects.constants : subjects.free_names).push_back(name);
    for (DefinitionId id = 0; id < reached.size(); ++id) {
      if (reached[id]) lift(model_.definitions[id], subjects.free_names);
    }
  }

 private:
  struct Role {
    bool used = false;
    bool rated = false;
    bool constant = false;
  };

  [[noreturn]] void refuse(const char* code, const std::string& message, Span span) const {
    throw RunError(ValueError(code, message), span, terms_.symbols[owner_]);
  }

  void refuse_time(std::string_view what, Span span) const {
    if (options_.untimed) return;
    refuse(
        "timed",
        fmt::format("labelled steps know nothing of time, and this is {}; --untimed makes every step instant",
                    what),
        span);
  }

  void visit(const Process& process) {
    if (process.kind == ProcessKind::After) refuse_time("a timer", process.span);
    const bool has_rates =
        std::ranges::any_of(terms_.ids(process.arguments), [](ExprId id) { return id != kNone; });
    if ((process.kind == ProcessKind::Tau && process.subject != kNone) ||
        (process.kind == ProcessKind::New && has_rates))
      refuse_time("a rate", process.span);
    walk_own_exprs(terms_, process, [&](ExprId id) { visit(terms_.exprs[id], true); });
  }

  void visit(const Expr& expr, bool in_process) {
    if (expr.kind == ExprKind::Now) refuse_time("the clock", expr.span);
    if (expr.kind == ExprKind::FunctionCall && std::exchange(functions_seen_[expr.target], 1) == 0)
      to_visit_.emplace_back(expr.name, model_.functions[expr.target].body);
    if (expr.kind == ExprKind::Param && std::exchange(params_seen_[expr.target], 1) == 0)
      to_visit_.emplace_back(expr.name, model_.params[expr.target].value);
    if (expr.kind != ExprKind::Public) return;

    Role& role = roles_[expr.name];
    if (role.rated) refuse_time("a channel with a rate", expr.span);
    if (!std::exchange(role.used, true)) used_.push_back(expr.name);
    if (options_.open && !in_process && !role.constant) {
      refuse(
          "open-constant",
          fmt::format("a name in a function or a param cannot be made equal to another, as open bisimilarity "
                      "asks; add {} to --distinct",
                      terms_.symbols[expr.name]),
          expr.span);
    }
  }

  // A rate of 0 stops a step even with no time, and the environment's steps have no rates.
  void refuse_stopped_channels() {
    CompileOptions rates;
    for (const RatedChannel& channel : model_.rated_channels) rates.queries.push_back({channel.rate});
    if (rates.queries.empty()) return;
    const auto program = compile(std::make_shared<const Model>(model_), rates);
    Calculator calculator(*program);
    for (std::size_t i = 0; i < rates.queries.size(); ++i) {
      const RatedChannel& channel = model_.rated_channels[i];
      owner_ = channel.name;
      if (roles_[channel.name].used && calculator.call(program->queries[i], {}) == Value::small(0))
        refuse("timed", "a channel with the rate 0 has no labelled steps", channel.span);
    }
  }

  Slice extended(Slice slice, std::vector<std::uint32_t> more) {
    more.insert(more.begin(), terms_.ids(slice).begin(), terms_.ids(slice).end());
    return terms_.add_ids(more);
  }

  // Passes the free names to every definition, so that making two equal is a change of values and not of
  // code.
  void lift(Definition& definition, const std::vector<Symbol>& names) {
    std::vector<BinderId> binders;
    binders.reserve(names.size());
    for (const Symbol name : names) binders.push_back(terms_.add(Binder{name, definition.span}));
    definition.parameters = extended(definition.parameters, binders);

    std::vector<ProcessId> processes;
    walk_process(terms_, definition.body, [&](ProcessId id) { processes.push_back(id); });
    for (const ProcessId id : processes) {
      Process& process = terms_.processes[id];
      if (process.kind == ProcessKind::Call) {
        std::vector<ExprId> arguments;
        arguments.reserve(names.size());
        for (const Symbol name : names)
          arguments.push_back(terms_.add(Expr{ExprKind::Public, process.span, name}));
        process.arguments = extended(process.arguments, arguments);
      }
      walk_own_exprs(terms_, process, [&](ExprId part) {
        Expr& expr = terms_.exprs[part];
        if (expr.kind != ExprKind::Public || roles_[expr.name].constant) return;
        expr.kind = ExprKind::Variable;
        expr.target = binders[static_cast<std::size_t>(std::ranges::find(names, expr.name) - names.begin())];
      });
      if (is_match(process)) {
        process.kind = ProcessKind::Match;
        process.next = terms_.ids(std::exchange(process.parts, {}))[0];
      }
    }
  }

  // `if a = b then P`, with no `else`.
  [[nodiscard]] bool is_match(const Process& process) const {
    if (process.kind != ProcessKind::If || terms_.processes[process.next].kind != ProcessKind::Nil)
      return false;
    const Expr& condition = terms_.exprs[process.subject];
    return condition.kind == ExprKind::Chain && terms_.operators(condition)[0].kind == OperatorKind::Equal;
  }

  Model& model_;
  Terms& terms_;
  const SubjectOptions& options_;
  std::vector<Role> roles_;  // By Symbol.
  std::vector<Symbol> used_;
  std::vector<std::uint8_t> functions_seen_;
  std::vector<std::uint8_t> params_seen_;
  std::vector<std::pair<Symbol, ExprId>> to_visit_;  // Functions and params.
  Symbol owner_ = kNone;
};

std::vector<Symbol> mentioned_from(Model model, DefinitionId root, const SubjectOptions& options) {
  const std::vector<DefinitionId> roots{root};
  std::vector<Symbol> names = Preparer(model, options).keep_only(reachable_from(model, roots));
  std::ranges::sort(names);
  return names;
}

}  // namespace

Subjects prepare_subjects(Model model, std::vector<DefinitionId> roots, const SubjectOptions& options) {
  Subjects subjects{.roots = std::move(roots), .open = options.open};
  Preparer(model, options).run(subjects);
  if (subjects.roots.size() == 2 && !options.open) {
    const std::array mentioned{mentioned_from(model, subjects.roots[0], options),
                               mentioned_from(model, subjects.roots[1], options)};
    for (std::size_t side = 0; side < 2; ++side)
      std::ranges::set_difference(mentioned[1 - side], mentioned[side],
                                  std::back_inserter(subjects.unmentioned[side]));
  }
  subjects.program = compile(std::make_shared<const Model>(std::move(model)),
                             {.has_environment = true, .matches_wait = options.open});
  return subjects;
}

}  // namespace nupi::bisimulation
