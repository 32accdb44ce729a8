#include "reference/unfold.hpp"

#include <algorithm>
#include <cmath>

namespace nupi::reference {
namespace {

constexpr int kDeepestUnfolding = 300;

bool has_timer(const Source& source, const Soup& soup) {
  return std::ranges::any_of(soup, [&](const Part& part) {
    if (part.kind == Part::Kind::Prefix) return source.at(part.place).kind == ProcessKind::After;
    return std::ranges::any_of(part.inner, [&](const Soup& inner) { return has_timer(source, inner); });
  });
}

Soup prefix(const Unfolder& unfold, ProcessId place, const Bindings& bindings) {
  const Process& process = unfold.source.at(place);
  const Evaluator evaluate = unfold.evaluator();
  Part part{.place = place, .bindings = unfold.source.free_at(place, bindings)};
  if (process.kind == ProcessKind::Tau) {
    part.rate = evaluate.rate(process.subject, bindings);
  } else if (process.kind == ProcessKind::After) {
    const double delay = as_number(evaluate(process.subject, bindings));
    if (delay < 0) throw Fault("a negative delay");
    part.time_left = std::llround(delay * kTicksPerUnit);
  } else if (process.kind != ProcessKind::Draw) {
    part.channel = evaluate(process.subject, bindings);
    part.rate = root_name(part.channel).real;
    if (process.kind == ProcessKind::Input && unfold.source.is_observed(part.channel))
      throw Fault("an input on an observed channel");
  }
  if (unfold.source.options.untimed) {
    part.time_left = 0;
    if (part.rate != 0) part.rate = kInstant;
  }
  return {part};
}

Soup restriction(Unfolder& unfold, const Process& process, const Bindings& bindings) {
  const Terms& terms = unfold.source.model.terms;
  Values names;
  for (std::size_t i = 0; i < process.binders.size; ++i) {
    const Symbol name = terms.binders[terms.ids(process.binders)[i]].name;
    names.push_back({.kind = Value::Kind::Private,
                     .integer = unfold.names_made++,
                     .real = unfold.evaluator().rate(terms.ids(process.arguments)[i], bindings),
                     .text = name == kNone ? "_" : terms.symbols[name]});
  }
  return unfold(process.next, unfold.evaluator().bind(process.binders, names, bindings));
}

Soup replication(Unfolder& unfold, ProcessId place, const Bindings& bindings) {
  const std::size_t calls = unfold.calls.size();
  const Soup copy = unfold(unfold.source.at(place).next, bindings);
  unfold.calls.resize(calls);
  if (copy.empty()) return {};
  if (has_timer(unfold.source, copy)) throw Fault("a timer at the head of a replication");
  return {
      {.kind = Part::Kind::Replication, .place = place, .bindings = unfold.source.free_at(place, bindings)}};
}

Soup sequence(Unfolder& unfold, ProcessId place, const Bindings& bindings) {
  const Process& process = unfold.source.at(place);
  const Soup left = unfold(unfold.source.model.terms.ids(process.parts)[0], bindings);
  if (left.empty()) return unfold(process.next, bindings);
  return {{.kind = Part::Kind::Sequence,
           .place = place,
           .bindings = unfold.source.free_at(process.next, bindings),
           .inner = {left}}};
}

// The operands of `|`, `+`, `par` or `sum`.
std::vector<Soup> members(Unfolder& unfold, const Process& process, const Bindings& bindings) {
  std::vector<Soup> soups;
  for (const ProcessId part : unfold.source.model.terms.ids(process.parts))
    soups.push_back(unfold(part, bindings));
  if (process.subject != kNone) {
    const Value range = unfold.evaluator()(process.subject, bindings);
    for (const Value& item : as_list(range))
      soups.push_back(unfold(process.next, unfold.evaluator().bind(process.binders, {item}, bindings)));
  }
  return soups;
}

Soup parallel(const std::vector<Soup>& soups) {
  Soup all;
  for (const Soup& soup : soups) append(all, soup);
  return all;
}

Soup choice(const std::vector<Soup>& soups) {
  std::vector<Soup> branches;
  for (const Soup& soup : soups) {
    if (soup.size() == 1 && soup[0].kind == Part::Kind::Choice)
      branches.insert(branches.end(), soup[0].inner.begin(), soup[0].inner.end());
    else if (!soup.empty())
      branches.push_back(soup);
  }
  if (branches.size() < 2) return parallel(branches);
  return {{.kind = Part::Kind::Choice, .inner = branches}};
}

Soup unfold_form(Unfolder& unfold, ProcessId place, const Bindings& bindings) {
  const Model& model = unfold.source.model;
  const Process& process = unfold.source.at(place);
  const Evaluator evaluate = unfold.evaluator();
  const auto subject = [&] { return evaluate(process.subject, bindings); };
  switch (process.kind) {
    case ProcessKind::Nil: return {};
    case ProcessKind::New: return restriction(unfold, process, bindings);
    case ProcessKind::Replicate: return replication(unfold, place, bindings);
    case ProcessKind::Match: return as_boolean(subject()) ? unfold(process.next, bindings) : Soup{};
    case ProcessKind::If:
      return unfold(as_boolean(subject()) ? model.terms.ids(process.parts)[0] : process.next, bindings);
    case ProcessKind::Let: return unfold(process.next, evaluate.bind(process.binders, {subject()}, bindings));
    case ProcessKind::ParOver:
    case ProcessKind::Parallel: return parallel(members(unfold, process, bindings));
    case ProcessKind::SumOver:
    case ProcessKind::Choice: return choice(members(unfold, process, bindings));
    case ProcessKind::Sequence: return sequence(unfold, place, bindings);
    case ProcessKind::Call: {
      const Definition& callee = model.definitions[process.target];
      const Values arguments = evaluate.all(process.arguments, bindings);
      unfold.calls.push_back({process.target, arguments});
      return unfold(callee.body, evaluate.bind(callee.parameters, arguments));
    }
    default: return prefix(unfold, place, bindings);
  }
}

}  // namespace

Source::Source(const Model& loaded, Options chosen) : model(loaded), options(std::move(chosen)) {
  visit(model.definitions[model.main].body);
  for (const Definition& definition : model.definitions)
    if (definition.idle) mark_head(definition.body, idle_heads_);
  for (const DefinitionId id : options.counted) mark_head(model.definitions[id].body, counted_heads_[id]);
}

// Each binder has an id of its own, so a variable that is in scope at a place and used below it is free
// there.
const std::set<BinderId>& Source::visit(ProcessId place) {
  const auto [entry, is_new] = used_.try_emplace(place);
  std::set<BinderId>& used = entry->second;
  if (!is_new) return used;

  const Process& process = at(place);
  visit(process.subject, used);
  for (const ExprId argument : model.terms.ids(process.arguments)) visit(argument, used);
  for (const ProcessId part : model.terms.ids(process.parts)) used.merge(std::set(visit(part)));
  if (process.next != kNone) used.merge(std::set(visit(process.next)));
  if (process.kind == ProcessKind::Call) visit(model.definitions[process.target].body);
  return used;
}

void Source::visit(ExprId id, std::set<BinderId>& used) {
  if (id == kNone) return;
  const Expr& expr = model.terms.exprs[id];
  if (expr.kind == ExprKind::Variable) used.insert(expr.target);
  if (expr.kind == ExprKind::Now) reads_clock_ = true;
  if (expr.kind == ExprKind::FunctionCall && functions_seen_.insert(expr.target).second)
    visit(model.functions[expr.target].body, used);
  for (const ExprId operand : model.terms.ids(expr.operands)) visit(operand, used);
}

void Source::mark_head(ProcessId place, std::set<ProcessId>& head) {
  const Process& process = at(place);
  if (is_prefix(process.kind)) {
    head.insert(place);
    return;
  }
  for (const ProcessId part : model.terms.ids(process.parts)) mark_head(part, head);
  if (process.next != kNone) mark_head(process.next, head);
}

bool Source::is_at(const Part& part, DefinitionId definition) const {
  if (part.kind == Part::Kind::Prefix) return counted_heads_.at(definition).contains(part.place);
  return std::ranges::any_of(part.inner, [&](const Soup& soup) {
    return std::ranges::any_of(soup, [&](const Part& inner) { return is_at(inner, definition); });
  });
}

Bindings Source::free_at(ProcessId place, Bindings bindings) const {
  std::erase_if(bindings, [&](const auto& binding) { return !used_.at(place).contains(binding.first); });
  return bindings;
}

bool Source::is_at_rest(const Part& part) const {
  switch (part.kind) {
    case Part::Kind::Replication: return true;
    case Part::Kind::Sequence: return false;
    case Part::Kind::Choice:
      return std::ranges::all_of(part.inner, [&](const Soup& branch) {
        return branch.size() == 1 && idle_heads_.contains(branch[0].place);
      });
    default:
      const Process& process = at(part.place);
      return idle_heads_.contains(part.place) ||
             (process.kind == ProcessKind::Output && at(process.next).kind == ProcessKind::Nil);
  }
}

bool Source::is_observed(const Value& channel) const {
  const Value& name = root_name(channel);
  if (name.kind != Value::Kind::Public) return false;
  return name.text == "print" || std::ranges::any_of(model.observed, [&](const Observed& observed) {
           return model.terms.symbols[observed.name] == name.text;
         });
}

bool Source::is_visible(const Value& channel) const {
  std::set<PrivateName> names;
  collect_private_names(channel, names);
  return names.empty() || is_observed(channel);
}

Soup Unfolder::operator()(ProcessId place, const Bindings& bindings) {
  if (++depth > kDeepestUnfolding) throw Unsupported("a deep unfolding");
  Soup soup = unfold_form(*this, place, bindings);
  --depth;
  return soup;
}

void append(Soup& soup, const Soup& more) { soup.insert(soup.end(), more.begin(), more.end()); }

}  // namespace nupi::reference
