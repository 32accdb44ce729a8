#include "program/sites.hpp"

#include <algorithm>

namespace nupi {
namespace {

// A wider choice gets a site for each branch, since a site's pairs of branches are checked one by one.
constexpr std::size_t kMaxBranches = 16;

BranchKind branch_kind(const Process& prefix) {
  switch (prefix.kind) {
    case ProcessKind::Match:
    case ProcessKind::Input: return BranchKind::Input;
    case ProcessKind::Output: return BranchKind::Output;
    case ProcessKind::After: return BranchKind::After;
    case ProcessKind::Draw: return BranchKind::Draw;
    default: return prefix.subject == kNone ? BranchKind::Tau : BranchKind::RatedTau;
  }
}

class SiteFinder {
 public:
  SiteFinder(Program& program, const CompileOptions& options)
      : program_(program),
        model_(*program.model),
        terms_(model_.terms),
        site_of_(terms_.processes.size(), kNone),
        owner_(terms_.binders.size(), kNone),
        looked_at_(terms_.binders.size()),
        counted_(model_.definitions.size()),
        needs_(model_.definitions.size() + model_.functions.size()),
        matches_wait_(options.matches_wait) {
    for (const BinderId binder : options.looked_at) looked_at_[binder] = true;
    for (const DefinitionId definition : options.counted) counted_[definition] = true;
  }

  std::vector<SiteId> run() {
    declaration_ = static_cast<std::uint32_t>(model_.definitions.size());
    for (const Function& function : model_.functions) {
      visit_expression(function.body, kNone);
      functions_read_now_ |= needs_[declaration_++].now.has_value();
    }
    for (declaration_ = 0; declaration_ < model_.definitions.size(); ++declaration_) {
      to_visit_.push_back({model_.definitions[declaration_].body, kNone, true});
      while (!to_visit_.empty()) {
        const Visit next = to_visit_.back();
        to_visit_.pop_back();
        visit(next);
      }
    }
    gather_variables();
    for (const Site& site : program_.sites) {
      if (site.uniform) find_yields(site);
    }
    find_reachable();
    return std::move(site_of_);
  }

 private:
  struct Visit {
    ProcessId term;
    SiteId within;  // The site whose code this is part of; kNone before a definition's first.
    bool at_head;
  };
  // What a definition or a function uses. Functions are numbered after the definitions.
  struct Needs {
    std::vector<std::uint32_t> callees;
    std::optional<Span> now;
  };

  // The prefixes of a term that waits as one process, or none.
  [[nodiscard]] std::span<const ProcessId> prefixes_of(const ProcessId& id) const {
    const Process& term = terms_.processes[id];
    if (is_prefix(term.kind)) return {&id, 1};
    const auto parts = terms_.ids(term.parts);
    const bool guarded =
        term.kind == ProcessKind::Choice && parts.size() <= kMaxBranches &&
        std::ranges::all_of(parts, [&](ProcessId part) { return is_prefix(terms_.processes[part].kind); });
    return guarded ? parts : std::span<const ProcessId>();
  }

  [[nodiscard]] bool has_timer(std::span<const ProcessId> prefixes) const {
    return std::ranges::any_of(prefixes,
                               [&](ProcessId id) { return terms_.processes[id].kind == ProcessKind::After; });
  }

  void visit(Visit at) {
    const Process& term = terms_.processes[at.term];
    if (const auto prefixes = prefixes_of(at.term); !prefixes.empty()) {
      add_branches(add_site(SiteKind::Prefixes, at), prefixes);
      return;
    }
    if (matches_wait_ && term.kind == ProcessKind::Match &&
        terms_.operators(terms_.exprs[term.subject])[0].kind == OperatorKind::Equal) {
      add_branches(add_site(SiteKind::Prefixes, {at.term, at.within, false}), {&at.term, 1});
      program_.sites.back().is_match = true;
      return;
    }
    visit_own_parts(term, at.within);
    SiteId next_within = at.within;
    switch (term.kind) {
      case ProcessKind::Replicate:
        at.at_head = false;
        if (const auto prefixes = prefixes_of(term.next); !prefixes.empty() && !has_timer(prefixes)) {
          add_branches(add_site(SiteKind::Server, at), prefixes);
          return;
        }
        next_within = add_site(SiteKind::Replication, at);
        break;
      case ProcessKind::Sequence:
        at.at_head = false;
        if (terms_.processes[terms_.ids(term.parts)[0]].kind != ProcessKind::Nil) {
          next_within = add_site(SiteKind::Sequel, at);
          program_.sites.back().term = term.next;
        }
        break;
      case ProcessKind::Parallel:
      case ProcessKind::ParOver: at.at_head = false; break;
      case ProcessKind::Call: needs_[declaration_].callees.push_back(term.target); break;
      default: break;
    }
    if (term.next != kNone) to_visit_.push_back({term.next, next_within, at.at_head});
    const auto parts = terms_.ids(term.parts);
    for (std::size_t i = parts.size(); i-- > 0;) to_visit_.push_back({parts[i], at.within, at.at_head});
  }

  SiteId add_site(SiteKind kind, Visit at) {
    const auto id = static_cast<SiteId>(program_.sites.size());
    const Definition& definition = model_.definitions[declaration_];
    Site site{.kind = kind, .at_head = at.at_head, .definition = declaration_, .term = at.term};
    site.idle = at.at_head && definition.idle;
    site.at_rest = site.idle || kind == SiteKind::Server || kind == SiteKind::Replication;
    site.counted = at.at_head && counted_[declaration_];
    // Not where a parameter might be looked at: onlookers must not change how the run is scheduled.
    site.uniform = kind == SiteKind::Prefixes && (!at.at_head || definition.parameters.size == 0);
    program_.sites.push_back(site);
    enclosing_.push_back(at.within);
    site_of_[at.term] = id;
    for (const BinderId parameter : terms_.ids(at.at_head ? definition.parameters : Slice{})) {
      if (looked_at_[parameter]) uses_.emplace_back(parameter, id);
    }
    return id;
  }

  void add_branches(SiteId id, std::span<const ProcessId> prefixes) {
    Site& site = program_.sites[id];
    site.branches = {static_cast<std::uint32_t>(program_.branches.size()),
                     static_cast<std::uint32_t>(prefixes.size())};
    // Its offers would be the same if it began to wait later.
    const bool steady = !has_timer(prefixes) && std::ranges::none_of(prefixes, [&](ProcessId prefix) {
      return might_read_now(terms_, terms_.processes[prefix].subject, functions_read_now_);
    });
    for (const ProcessId prefix : prefixes) {
      const Process& term = terms_.processes[prefix];
      const BranchKind kind = branch_kind(term);
      const bool serves = site.kind == SiteKind::Server;
      Branch branch{.kind = kind, .prefix = prefix};
      if (steady && !serves) branch.recurrence = find_recurrence(site, term);
      branch.stays = serves || branch.recurrence != kNone;
      if (kind == BranchKind::Input) {
        branch.arity = term.binders.size;
        site.inputs |= 1U << (program_.branches.size() - site.branches.first);
      }
      if (kind == BranchKind::Output) branch.arity = term.arguments.size;
      program_.branches.push_back(branch);
      visit_own_parts(term, id);

      to_visit_.push_back({term.next, id, false});
    }
    const auto branches = program_.branches_of(site);
    for (const Branch& output : branches) {
      for (const Branch& input : branches)
        site.mixed |= site.kind == SiteKind::Prefixes && might_meet(output, input);
    }
    site.uniform &= steady;
    site.at_rest |= branches.size() == 1 && branches[0].kind == BranchKind::Output &&
                    terms_.processes[terms_.processes[prefixes[0]].next].kind == ProcessKind::Nil;
  }

  // The parallel parts that follow a prefix.
  [[nodiscard]] std::span<const ProcessId> parts_after(const Process& prefix) const {
    const Process& next = terms_.processes[prefix.next];
    return next.kind == ProcessKind::Parallel ? terms_.ids(next.parts) : std::span(&prefix.next, 1);
  }

  [[nodiscard]] ProcessId find_recurrence(const Site& site, const Process& prefix) const {
    const Definition& definition = model_.definitions[site.definition];
    if (definition.body != site.term) return kNone;
    const auto passes_on = [&](ExprId argument, BinderId parameter) {
      return terms_.exprs[argument].kind == ExprKind::Variable && terms_.exprs[argument].target == parameter;
    };
    ProcessId found = kNone;
    for (const ProcessId part : parts_after(prefix)) {
      const Process& call = terms_.processes[part];
      if (call.kind == ProcessKind::Call && call.target == site.definition &&
          std::ranges::equal(terms_.ids(call.arguments), terms_.ids(definition.parameters), passes_on))
        found = part;
    }
    return found;
  }

  [[nodiscard]] bool might_meet(const Branch& output, const Branch& input) const {
    if (output.kind != BranchKind::Output || input.kind != BranchKind::Input || output.arity != input.arity)
      return false;
    const Expr& a = terms_.exprs[terms_.processes[output.prefix].subject];
    const Expr& b = terms_.exprs[terms_.processes[input.prefix].subject];
    return a.kind != ExprKind::Public || b.kind != ExprKind::Public || a.name == b.name;
  }

  void visit_own_parts(const Process& term, SiteId within) {
    for (const BinderId binder : terms_.ids(term.binders)) owner_[binder] = within;
    visit_expression(term.subject, within);
    for (const ExprId argument : terms_.ids(term.arguments)) visit_expression(argument, within);
  }

  void visit_expression(ExprId id, SiteId within) {
    if (id == kNone) return;
    const Expr& expr = terms_.exprs[id];
    switch (expr.kind) {
      case ExprKind::Variable: uses_.emplace_back(expr.target, within); break;
      case ExprKind::Comprehension:
      case ExprKind::Let: owner_[expr.target] = within; break;
      case ExprKind::FunctionCall:
        needs_[declaration_].callees.push_back(static_cast<std::uint32_t>(model_.definitions.size()) +
                                               expr.target);
        break;
      case ExprKind::Now:
        if (!needs_[declaration_].now) needs_[declaration_].now = expr.span;
        break;
      default: break;
    }
    for (const ExprId operand : terms_.ids(expr.operands)) visit_expression(operand, within);
  }

  // A use makes its variable free at each site from there up to the variable's binder. Taking the variables
  // in order lets a climb stop at a site that has it already, so the cost is the size of the result.
  void gather_variables() {
    std::ranges::sort(uses_);
    std::vector<BinderId> latest(program_.sites.size(), kNone);
    std::vector<std::pair<SiteId, BinderId>> free;
    for (auto [binder, site] : uses_) {
      for (; site != owner_[binder] && latest[site] != binder; site = enclosing_[site]) {
        latest[site] = binder;
        free.emplace_back(site, binder);
        ++program_.sites[site].variables.size;
      }
    }
    std::uint32_t first = 0;
    for (Site& site : program_.sites) {
      site.uniform &= site.variables.size == 0;
      site.simple = site.branches.size == 1 && !site.uniform && !site.counted &&
                    program_.branches_of(site)[0].kind <= BranchKind::Input;
      site.stays = site.simple && program_.branches_of(site)[0].stays;
      site.fleeting = site.simple && !site.stays;
      site.variables.first = first;
      first += std::exchange(site.variables.size, 0);
    }
    program_.variables.resize(free.size());
    for (const auto& [site, binder] : free) {
      Slice& variables = program_.sites[site].variables;
      program_.variables[variables.first + variables.size++] = binder;
    }
  }

  void find_yields(const Site& site) {
    for (Branch& branch : std::span(program_.branches).subspan(site.branches.first, site.branches.size)) {
      const Process& prefix = terms_.processes[branch.prefix];
      if (branch.arity > 0 || branch.kind == BranchKind::Draw || site.is_match) continue;
      const std::size_t first = program_.yields.size();
      if (std::ranges::all_of(parts_after(prefix),
                              [&](ProcessId part) { return part == branch.recurrence || add_yield(part); })) {
        branch.yields = {static_cast<std::uint32_t>(first),
                         static_cast<std::uint32_t>(program_.yields.size() - first)};
      } else {
        program_.yields.resize(first);
      }
    }
  }

  bool add_yield(ProcessId part) {
    const Process& term = terms_.processes[part];
    if (term.kind == ProcessKind::Call && term.arguments.size == 0)
      part = model_.definitions[term.target].body;
    if (site_of_[part] == kNone || !program_.sites[site_of_[part]].uniform)
      return term.kind == ProcessKind::Nil;
    program_.yields.push_back(site_of_[part]);
    return true;
  }

  void find_reachable() {
    std::vector<bool> reached(needs_.size());
    std::vector<std::uint32_t> to_follow;
    if (model_.main != kNone) to_follow.push_back(model_.main);
    while (!to_follow.empty()) {
      const std::uint32_t declaration = to_follow.back();
      to_follow.pop_back();
      if (reached[declaration]) continue;
      reached[declaration] = true;
      const Needs& needs = needs_[declaration];
      if (!program_.reads_now) program_.reads_now = needs.now;
      to_follow.insert(to_follow.end(), needs.callees.begin(), needs.callees.end());
    }
    reached.resize(model_.definitions.size());
    program_.reachable = std::move(reached);
  }

  Program& program_;
  const Model& model_;
  const Terms& terms_;
  std::vector<SiteId> site_of_;
  std::vector<SiteId> enclosing_;  // For each site.
  std::vector<SiteId> owner_;      // For each binder, the site whose code binds it.
  std::vector<bool> looked_at_;
  std::vector<bool> counted_;
  std::vector<Needs> needs_;
  bool matches_wait_;
  std::vector<std::pair<BinderId, SiteId>> uses_;
  std::vector<Visit> to_visit_;
  std::uint32_t declaration_ = 0;
  bool functions_read_now_ = false;
};

}  // namespace

bool might_read_now(const Terms& terms, ExprId id, bool functions_might) {
  if (id == kNone) return false;
  const Expr& expr = terms.exprs[id];
  return expr.kind == ExprKind::Now || (expr.kind == ExprKind::FunctionCall && functions_might) ||
         std::ranges::any_of(terms.ids(expr.operands),
                             [&](ExprId operand) { return might_read_now(terms, operand, functions_might); });
}

std::vector<SiteId> find_sites(Program& program, const CompileOptions& options) {
  return SiteFinder(program, options).run();
}

}  // namespace nupi
