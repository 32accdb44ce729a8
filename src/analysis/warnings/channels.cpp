#include <algorithm>
#include <set>

#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"
#include "syntax/print.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMaxAritiesTried = 16;

bool sends(const Process& prefix) { return prefix.kind == ProcessKind::Output; }
std::string_view kind_of(const Process& prefix) { return sends(prefix) ? "output" : "input"; }
std::uint32_t arity_of(const Process& prefix) {
  return sends(prefix) ? prefix.arguments.size : prefix.binders.size;
}

class ChannelChecker {
 public:
  ChannelChecker(const Model& model, const Usage& usage, const NameFlow& flow, Diagnostics& diagnostics)
      : terms_(model.terms), usage_(usage), flow_(flow), diagnostics_(diagnostics) {
    for (Symbol name = 0; name < usage.publics.size(); ++name) {
      if (usage.publics[name].count > 0 || usage.publics[name].observed) publics_.add(terms_.symbols[name]);
    }
  }

  void run() {
    find_options();
    for (const auto& [id, channel] : flow_.prefixes) check(id, flow_.solver.atoms(channel));
  }

 private:
  // A choice that offers others several private names is in order if they pick one of them, as a client of
  // Milner's booleans does.
  void find_options() {
    std::vector<bool> meets(terms_.processes.size());
    uses_as_value_.resize(terms_.binders.size());
    for (const Expr& expr : terms_.exprs) {
      if (expr.kind == ExprKind::Variable) ++uses_as_value_[expr.target];
    }
    for (const auto& [id, channel] : flow_.prefixes) {
      const Process& prefix = terms_.processes[id];
      meets[id] =
          std::ranges::any_of(flow_.solver.atoms(channel), [&](Atom atom) { return may_meet(prefix, atom); });
      if (const Expr& root = index_root(terms_, prefix.subject); root.kind == ExprKind::Variable)
        --uses_as_value_[root.target];
    }
    is_option_.resize(meets.size());
    for (const Process& choice : terms_.processes) {
      const auto branches = terms_.ids(choice.parts);
      if (choice.kind != ProcessKind::Choice ||
          std::ranges::none_of(branches, [&](ProcessId id) { return meets[id]; }))
        continue;
      for (const ProcessId id : branches) is_option_[id] = true;
    }
  }

  [[nodiscard]] bool is_unpicked_option(ProcessId id, Atom channel) const {
    return is_option_[id] && channel.sort == Sort::Private && uses_as_value_[channel.id] > 0;
  }

  // Calls share one cell, so a prefix is blamed only if it is stuck on every name that can reach it.
  void check(ProcessId id, std::span<const Atom> atoms) {
    const Process& prefix = terms_.processes[id];
    if (std::ranges::any_of(atoms, [&](Atom atom) { return may_meet(prefix, atom); })) return;
    const auto channel = std::ranges::find_if(atoms, &Atom::is_channel);
    if (channel == atoms.end()) {
      const bool is_setting = std::ranges::any_of(atoms, [](Atom atom) { return atom.is(Sort::Setting); });
      if (!is_setting) report(prefix, "not-a-channel", "{} is used as a channel, but it never holds a name");
      return;
    }
    for (const Atom atom : atoms) {
      if (atom.is_channel() && report_arity_clash(prefix, atom)) return;
    }
    const bool is_local =
        index_root(terms_, prefix.subject).target == channel->id && channel->sort == Sort::Private;
    if ((!is_local && !usage_.is_own(prefix.span)) || is_unpicked_option(id, *channel)) return;
    if (sends(prefix)) {
      report(prefix, "no-receiver", "nothing ever receives on {}, so this output is never taken");
    } else {
      report(prefix, "no-sender", "nothing ever sends on {}, so this input waits for ever");
    }
    explain(prefix, *channel);
  }

  [[nodiscard]] bool may_meet(const Process& prefix, Atom atom) const {
    if (!atom.is_channel()) return atom.is(Sort::Unknown);
    if (flow_.solver.has_escaped(atom)) return true;
    if (atom.sort == Sort::Public && usage_.publics[atom.id].watched) return true;
    if (atom.sort == Sort::Public && usage_.publics[atom.id].observed && sends(prefix)) return true;
    const FlowSolver::Port* port = flow_.solver.port(atom, arity_of(prefix));
    return port != nullptr && (sends(prefix) ? port->input : port->output) != kNone;
  }

  // Reports a clash once, at the first of the two prefixes, if both are stuck.
  bool report_arity_clash(const Process& prefix, Atom channel) {
    const auto partner_on = [&](const FlowSolver::Port& port) {
      return sends(prefix) ? port.input : port.output;
    };
    auto ports = flow_.solver.ports(channel) | std::views::take(kMaxAritiesTried);
    const auto clash = std::ranges::find_if(ports, [&](const auto& entry) {
      const bool is_paired = entry.second.input != kNone && entry.second.output != kNone;
      return partner_on(entry.second) != kNone && (!is_paired || usage_.is_own(prefix.span));
    });
    if (clash == ports.end()) return false;
    if (blamed_.contains(prefix.span)) return true;
    const Process& other = terms_.processes[partner_on((*clash).second)];
    blamed_.insert(other.span);
    report_warning(diagnostics_, "arity-clash", prefix.span,
                   fmt::format("this {} on {} has {}, but no {} on it has that many", kind_of(prefix),
                               channel_text(prefix), counted(arity_of(prefix), "value"), kind_of(other)))
        .notes.push_back({fmt::format("this one has {}", arity_of(other)), other.span});
    return true;
  }

  void explain(const Process& prefix, Atom channel) {
    std::vector<Note>& notes = diagnostics_.back().notes;
    if (channel.sort == Sort::Private) {
      notes.push_back({"the private name is made here", terms_.binders[channel.id].span});
      return;
    }
    const std::string& name = terms_.symbols[channel.id];
    Atom other = channel;
    other.indexes = channel.indexes == 0 ? 1 : channel.indexes - 1;
    if (may_meet(prefix, other)) {
      notes.push_back({fmt::format("'{0}' and '{0}[i]' are different channels", name)});
      return;
    }
    const auto meant = publics_.misspelt(name, [&](std::string_view candidate) {
      return may_meet(prefix, {Sort::Public, terms_.symbols.find(candidate), channel.indexes});
    });
    if (!meant) {
      if (sends(prefix))
        notes.push_back({fmt::format("to have it taken and logged, declare 'observe {}'", name)});
      return;
    }
    // Where both spellings are stuck, the slip is taken to be the rarer one, or else the later.
    const PublicUse& mine = usage_.publics[channel.id];
    const PublicUse& theirs = usage_.publics[terms_.symbols.find(*meant)];
    if (theirs.observed || std::pair(mine.count, theirs.first) < std::pair(theirs.count, mine.first) ||
        is_in_use(prefix, {Sort::Public, terms_.symbols.find(*meant), channel.indexes})) {
      report_near_miss(diagnostics_, mine.first, name, *meant);
    }
  }

  // Whether the channel has another prefix of this same kind, and so is not stuck.
  [[nodiscard]] bool is_in_use(const Process& prefix, Atom channel) const {
    const FlowSolver::Port* port = flow_.solver.port(channel, arity_of(prefix));
    return port != nullptr && (sends(prefix) ? port->output : port->input) != kNone;
  }

  [[nodiscard]] std::string channel_text(const Process& prefix) const {
    return fmt::format("'{}'", print_expr(terms_, prefix.subject));
  }

  void report(const Process& prefix, const char* code, fmt::format_string<std::string> message) {
    report_warning(diagnostics_, code, prefix.span, fmt::format(message, channel_text(prefix)));
  }

  const Terms& terms_;
  const Usage& usage_;
  const NameFlow& flow_;
  Diagnostics& diagnostics_;
  Speller publics_;
  std::vector<bool>
      is_option_;  // By process: it is a branch of a choice in which some branch can meet a partner.
  std::vector<std::uint32_t> uses_as_value_;  // By binder.
  std::set<Span> blamed_;                     // Prefixes that an arity clash already points to.
};

}  // namespace

void warn_of_channels(const Model& model, const Usage& usage, const NameFlow& flow,
                      Diagnostics& diagnostics) {
  ChannelChecker(model, usage, flow, diagnostics).run();
}

}  // namespace nupi
