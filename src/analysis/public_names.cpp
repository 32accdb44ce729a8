#include "analysis/public_names.hpp"

#include <algorithm>

#include "analysis/report.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

// An overridden body is never resolved, but a formula may still ask about what it did.
bool may_be_public(const Expr& expr) {
  return expr.kind == ExprKind::Public || expr.kind == ExprKind::Identifier;
}

}  // namespace

std::vector<ExprId> formula_roots(const Model& model) {
  std::vector<ExprId> roots;
  roots.reserve(model.properties.size() + model.measures.size());
  for (const Property& property : model.properties) roots.push_back(property.formula);
  for (const Property& property : model.extra_properties) roots.push_back(property.formula);
  for (const Fairness& fairness : model.fairness)
    roots.insert(roots.end(), {fairness.condition, fairness.goal});
  for (const Measure& measure : model.measures) roots.push_back(measure.value);
  for (const Measure& measure : model.extra_measures) roots.push_back(measure.value);
  return roots;
}

PublicNames::PublicNames(const Model& model, Diagnostics& diagnostics)
    : terms_(model.terms), diagnostics_(diagnostics), uses_(terms_.symbols.size()) {
  for (const Expr& expr : terms_.exprs) {
    if (may_be_public(expr)) ++uses_[expr.name].occurrences;
  }
  for (const ExprId root : formula_roots(model)) {
    walk_expr(terms_, root, [&](ExprId id) {
      if (may_be_public(terms_.exprs[id])) --uses_[terms_.exprs[id].name].occurrences;
    });
  }
  for (const Definition& definition : model.definitions) {
    whole_ = whole_ && definition.body != kNone;
    walk_process(terms_, definition.body, [&](ProcessId id) { note_prefix(terms_.processes[id]); });
  }
  for (const Binder& binder : terms_.binders) {
    if (binder.name != kNone) uses_[binder.name].bound = true;
  }
  uses_[model.print].declared = true;
  for (const Observed& observed : model.observed) uses_[observed.name].declared = true;
  for (const RatedChannel& channel : model.rated_channels) uses_[channel.name].declared = true;
  for (Symbol name = 0; name < uses_.size(); ++name) {
    if (is_known(name)) speller_.add(terms_.symbols[name]);
  }
  for (const Param& param : model.params) speller_.add(terms_.symbols[param.name]);
}

void PublicNames::note_prefix(const Process& process) {
  const bool sends = process.kind == ProcessKind::Output;
  if (!sends && process.kind != ProcessKind::Input) return;
  const Expr& root = index_root(terms_, process.subject);
  if (root.kind != ExprKind::Public) return;
  ++uses_[root.name].as_channel;
  const std::uint32_t values = sends ? process.arguments.size : process.binders.size;
  shapes_[root.name].emplace(shape_of(sends, process.subject, values), process.span);
}

bool PublicNames::is_known(Symbol name) const { return uses_[name].occurrences > 0 || uses_[name].declared; }

PublicNames::Shape PublicNames::shape_of(bool sends, ExprId channel, std::uint32_t values) const {
  Shape shape{sends, 0, values};
  for (; terms_.exprs[channel].kind == ExprKind::Index; ++shape.indexes) {
    channel = terms_.ids(terms_.exprs[channel].operands)[0];
  }
  return shape;
}

void PublicNames::check_value(const Expr& name, Severity severity) {
  if (!whole_ || is_known(name.name)) return;
  const std::string& text = terms_.symbols[name.name];
  diagnostics_.push_back({severity, "unknown-name",
                          fmt::format("the model has no public name '{}'{}", text, speller_.hint(text)),
                          name.span});
}

void PublicNames::check_channel(const Expr& atom) {
  const Expr& root = index_root(terms_, terms_.ids(atom.operands)[0]);
  if (root.kind == ExprKind::Wildcard) {
    report_error(diagnostics_, "wildcard-value", root.span,
                 "'_' can stand for a value or an index, but not for the channel");
  }
  if (!whole_ || root.kind != ExprKind::Public) return;
  if (is_known(root.name)) {
    check_shape(atom, root.name);
  } else if (uses_[root.name].bound) {
    report_error(diagnostics_, "not-a-public-name", root.span,
                 fmt::format("'{}' is a private name or a variable, and only public channels can be watched",
                             terms_.symbols[root.name]))
        .notes.push_back({"to see inside a process, use 'at' or 'entered' on one of its definitions"});
  } else {
    check_value(root, Severity::Error);
  }
}

void PublicNames::check_shape(const Expr& atom, Symbol name) {
  // A name that is passed on may be used in any shape.
  if (uses_[name].occurrences > uses_[name].as_channel) return;
  const Shape wanted =
      shape_of(atom.kind != ExprKind::CanReceive, terms_.ids(atom.operands)[0], atom.operands.size - 1);
  const auto& shapes = shapes_[name];
  if (shapes.contains(wanted)) return;
  const std::string_view action = wanted.sends ? "output" : "input";
  const auto other =
      std::ranges::find_if(shapes, [&](const auto& each) { return each.first.sends == wanted.sends; });
  if (other == shapes.end()) {
    report_warning(
        diagnostics_, "never-true", atom.span,
        fmt::format("the model has no {} on '{}', so this never happens", action, terms_.symbols[name]));
    return;
  }
  const auto describe = [](Shape shape) {
    return fmt::format("{} and {}", counted(shape.indexes, "subscript"), counted(shape.values, "value"));
  };
  report_error(diagnostics_, "wrong-arity", atom.span,
               fmt::format("no {} on '{}' has {}", action, terms_.symbols[name], describe(wanted)))
      .notes.push_back(
          {fmt::format("this one has {}; '_' matches any", describe(other->first)), other->second});
}

}  // namespace nupi
