#include "stepper/state_text.hpp"

#include <fmt/format.h>

#include <ranges>

#include "program/value_text.hpp"
#include "stepper/names.hpp"
#include "syntax/print.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

// Whether calling a definition again would bring a process to just the same head.
bool head_is_repeatable(const Program& program, DefinitionId definition) {
  const Terms& terms = program.model->terms;
  bool repeatable = true;
  for (std::vector<ProcessId> rest{program.model->definitions[definition].body}; !rest.empty();) {
    const Process& term = terms.processes[rest.back()];
    rest.pop_back();
    repeatable &= term.kind != ProcessKind::New && term.kind != ProcessKind::After;
    walk_expr(terms, term.subject, [&](ExprId id) {
      const ExprKind kind = terms.exprs[id].kind;
      repeatable &= kind != ExprKind::Now && (kind != ExprKind::FunctionCall || !program.reads_now);
    });
    if (is_prefix(term.kind)) continue;
    if (term.next != kNone) rest.push_back(term.next);
    rest.insert(rest.end(), terms.ids(term.parts).begin(), terms.ids(term.parts).end());
  }
  return repeatable;
}

class TermWriter {
 public:
  using ValueSpeller = std::function<std::string(Value)>;

  // With a speller the text is to be loaded again, so an idle process is written as its call, and stays idle.
  explicit TermWriter(const Scene& scene, ValueSpeller spell = {})
      : scene_(scene), soup_(scene.soup()), terms_(scene.program().model->terms), spell_(std::move(spell)) {}

  [[nodiscard]] std::string process(const Scene::Process& process) const {
    return process.scope == kTopScope ? waiting(process.frame) : unit(process.scope);
  }
  [[nodiscard]] std::string sequel(Frame frame) const {
    return covered(frame, soup_.frames.site(frame).term);
  }

  // A timer is written with the time that it has left.
  [[nodiscard]] std::string branch(Party party) const {
    const Branch& branch = soup_.frames.branch(party);
    if (branch.kind != BranchKind::After || scene_.machine().untimed)
      return print(party.frame, branch.prefix);
    const Offer offer = soup_.frames.offer(party);
    const Time left = offer.port == Offer::kTimer
                          ? soup_.timers.all()[offer.position].deadline - scene_.machine().time()
                          : Time();
    return fmt::format("after({}).{}", left.to_nine_places().value(),
                       covered(party.frame, terms_.processes[branch.prefix].next));
  }

  [[nodiscard]] std::optional<std::string> idle_call(Frame frame) const {
    const Site& site = soup_.frames.site(frame);
    if (!spell_ || !site.idle || !head_is_repeatable(scene_.program(), site.definition)) return std::nullopt;
    const Definition& definition = scene_.program().model->definitions[site.definition];
    const TextShape known(scene_.who(frame));
    std::vector<std::string> arguments;
    for (const BinderId parameter : terms_.ids(definition.parameters)) {
      if (const std::optional<Value> value = value_in(scene_.machine(), frame, parameter)) {
        arguments.push_back(spell_(*value));
        continue;
      }
      // The frame has dropped it. What the cast remembers will do, unless it is private or was cut short.
      if (known.parts().size() != definition.parameters.size) return std::nullopt;
      const std::string& text = arguments.emplace_back(known.parts()[arguments.size()]);
      if (text == "_" || text.find('#') != std::string::npos || text.ends_with("...")) return std::nullopt;
    }
    const std::string& name = terms_.symbols[definition.name];
    return arguments.empty() ? name : fmt::format("{}({})", name, fmt::join(arguments, ", "));
  }

 private:
  [[nodiscard]] std::string print(Frame frame, ProcessId term) const {
    const auto value_of = [&](BinderId variable) {
      const Value value = *value_in(scene_.machine(), frame, variable);
      return spell_ ? spell_(value) : brief_text(scene_.heap(), value);
    };
    return print_process(terms_, term, {.value_of = value_of});
  }

  // As the one form that a prefix or a `;` covers.
  [[nodiscard]] std::string covered(Frame frame, ProcessId term) const {
    const ProcessKind kind = terms_.processes[term].kind;
    const std::string text = print(frame, term);
    return kind == ProcessKind::Parallel || kind == ProcessKind::Choice ? "(" + text + ")" : text;
  }

  [[nodiscard]] std::string waiting(Frame frame) const {
    if (const auto call = idle_call(frame)) return *call;
    const Site& site = soup_.frames.site(frame);
    if (site.kind != SiteKind::Prefixes) return print(frame, site.term);
    std::string text;
    for (std::uint32_t i = 0; i < site.branches.size; ++i) text += (i == 0 ? "" : " + ") + branch({frame, i});
    return text;
  }

  // Scopes nest as deep as a recursion goes, so this keeps its own stack.
  [[nodiscard]] std::string unit(ScopeId top) const {
    struct Piece {
      std::string text;
      std::optional<Part> part;
    };
    std::string text;
    for (std::vector<Piece> rest{{"", Part::scope(top)}}; !rest.empty();) {
      const Piece piece = std::move(rest.back());
      rest.pop_back();
      text += piece.text;
      if (!piece.part) continue;
      if (!piece.part->is_scope) {
        text += waiting(piece.part->id);
        continue;
      }
      const Scope& scope = soup_.scopes[piece.part->id];
      if (scope.kind == ScopeKind::Replication) {
        text += waiting(scope.frame);
        continue;
      }
      const bool is_choice = scope.kind == ScopeKind::Choice;
      if (!is_choice) {
        text += '(';
        rest.push_back({scope.kind == ScopeKind::Sequence ? ") ; " + sequel(scope.frame) : ")"});
      }
      for (std::size_t i = scope.parts.size(); i-- > 0;) {
        if (is_choice && i > 0 && in_one_idle_call(scope.parts[i - 1], scope.parts[i])) continue;
        rest.push_back({i == 0 ? "" : is_choice ? " + " : " | ", scope.parts[i]});
      }
    }
    return text;
  }

  [[nodiscard]] bool in_one_idle_call(Part a, Part b) const {
    if (a.is_scope || b.is_scope) return false;
    const std::optional<std::string> call = idle_call(a.id);
    return call && call == idle_call(b.id);
  }

  const Scene& scene_;
  const Soup& soup_;
  const Terms& terms_;
  ValueSpeller spell_;
};

class StateWriter {
 public:
  StateWriter(const Scene& scene, const Filter& filter)
      : scene_(scene), writer_(scene, [this](Value value) { return spell(value); }) {
    choose(filter);
  }

  std::vector<std::string> run() {
    std::vector<Open> open{{nullptr, parts_[kTopScope]}};
    for (;;) {
      Open& top = open.back();
      const std::string indent(2 * std::min<std::size_t>(open.size() - 1, kDeepestIndent), ' ');
      const std::string lead = indent + (top.done == 0 ? "  " : "| ");
      if (top.done < top.parts.size()) {
        const Scene::Process& process = *top.parts[top.done++];
        if (is_sequence(process)) {
          lines_.push_back(lead + "(");
          open.push_back({&process, parts_[process.scope]});
        } else {
          add_process(lead, process);
        }
        continue;
      }
      if (scene_.soup().scopes[top.sequence == nullptr ? kTopScope : top.sequence->scope].lost_parts &&
          open.size() > 1) {
        lines_.push_back(lead + "(new gone) gone<>  // garbage, which will never end");
      } else if (top.parts.empty()) {
        lines_.push_back(lead + "0");
      }
      if (top.sequence == nullptr) return finish();
      const Frame frame = top.sequence->frame;
      lines_.push_back(
          fmt::format("{}) ; {}  // {}", indent, writer_.sequel(frame), abridged(scene_.who(frame))));
      open.pop_back();
    }
  }

 private:
  static constexpr std::size_t kDeepestIndent = 20;
  struct Open {
    const Scene::Process* sequence;
    std::span<const Scene::Process* const> parts;
    std::size_t done = 0;
  };

  [[nodiscard]] bool is_sequence(const Scene::Process& process) const {
    return process.scope != kTopScope && !scene_.soup().scopes[process.scope].tentative;
  }

  // A `;` is shown if any part of its left side is.
  void choose(const Filter& filter) {
    const std::vector<Scope>& scopes = scene_.soup().scopes;
    std::vector<bool> needed(scopes.size());
    std::vector<bool> passed;
    for (const Scene::Process& process : scene_.processes()) {
      passed.push_back(filter.passes(scene_, process));
      total_ += process.copies;
      if (!passed.back()) continue;
      shown_ += process.copies;
      for (ScopeId id = process.home; id != kTopScope && !needed[id]; id = scopes[id].parent)
        needed[id] = true;
    }
    for (std::size_t i = 0; i < passed.size(); ++i) {
      const Scene::Process& process = scene_.processes()[i];
      if (passed[i] || needed[process.scope]) parts_[process.home].push_back(&process);
    }
  }

  void add_process(const std::string& lead, const Scene::Process& process) {
    constexpr std::uint32_t kMostRepeated = 20;
    const std::string term = writer_.process(process);
    const std::string who = abridged(scene_.who(process.frame));
    const std::string comment = writer_.idle_call(process.frame) ? "" : "  // " + who;
    if (process.copies > kMostRepeated) {
      lines_.push_back(fmt::format("{}par _ in 1..{}: ({}){}", lead, process.copies, term, comment));
      return;
    }
    for (std::uint32_t i = 0; i < process.copies; ++i)
      lines_.push_back(fmt::format("{}{}{}", i == 0 ? lead : "| ", term, comment));
  }

  // A long list is written once, under a name, however many processes hold it.
  std::string spell(Value value) {
    constexpr std::size_t kLongestInPlace = 200;
    if (const auto found = lists_.find(value.bits()); found != lists_.end()) return found->second;
    std::string text = value_text(scene_.heap(), value, [this](NameId name) { return declare(name); });
    if (!value.is_list() || text.size() <= kLongestInPlace) return text;
    std::string name = fmt::format("list{}", lists_.size() + 1);
    while (scene_.heap().symbols().find(name) != kNone) name += '\'';
    lets_.push_back(fmt::format("let {} = {} in", name, text));
    return lists_[value.bits()] = name;
  }

  std::string declare(NameId name) {
    const auto [entry, is_new] = names_.try_emplace(scene_.heap().serial(Value::name(name)));
    if (is_new) entry->second = {name, scene_.spelling(name)};
    return entry->second.second;
  }

  std::vector<std::string> finish() {
    constexpr std::size_t kWidth = 90;
    std::vector<std::string> head;
    if (shown_ < total_) head.push_back(fmt::format("// {} of {} processes", shown_, total_));
    if (!names_.empty()) {
      head.emplace_back("(new");
      const Ports& ports = scene_.soup().ports;
      for (const auto& [name, spelling] : std::views::values(names_)) {
        if (head.back().size() > kWidth) head.emplace_back("    ");
        const std::optional<double> rate = name < ports.extent() ? ports.rate(name) : std::nullopt;
        head.back() += rate ? fmt::format(" {} @ {},", spelling, *rate) : fmt::format(" {},", spelling);
      }
      head.back().pop_back();
      head.back() += ") (";
      lines_.emplace_back(")");
    }
    if (!lets_.empty()) {
      lets_.back() += " (";
      head.insert(head.end(), lets_.begin(), lets_.end());
      lines_.emplace_back(")");
    }
    lines_.insert(lines_.begin(), head.begin(), head.end());
    return std::move(lines_);
  }

  const Scene& scene_;
  TermWriter writer_;
  std::unordered_map<ScopeId, std::vector<const Scene::Process*>> parts_;
  std::map<std::uint64_t, std::pair<NameId, std::string>> names_;  // By serial number.
  std::unordered_map<std::uint64_t, std::string> lists_;           // Their names, by their bits.
  std::vector<std::string> lets_;
  std::uint64_t shown_ = 0;
  std::uint64_t total_ = 0;
  std::vector<std::string> lines_;
};

}  // namespace

std::string term_of(const Scene& scene, const Scene::Process& process) {
  const TermWriter writer(scene);
  const bool is_sequel = scene.soup().frames.site(process.frame).kind == SiteKind::Sequel;
  return is_sequel ? "... ; " + writer.sequel(process.frame) : writer.process(process);
}

std::string term_of(const Scene& scene, Party party) { return TermWriter(scene).branch(party); }

std::vector<std::string> state_text(const Scene& scene, const Filter& filter) {
  return StateWriter(scene, filter).run();
}

}  // namespace nupi
