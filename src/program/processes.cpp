#include "program/processes.hpp"

#include <numeric>
#include <ranges>

namespace nupi {
namespace {

class ProcessCompiler {
 public:
  ProcessCompiler(Emitter& out, ExpressionCompiler& expressions, const std::vector<SiteId>& site_of,
                  const CompileOptions& options)
      : out_(out),
        program_(out.program),
        terms_(out.terms),
        expressions_(expressions),
        site_of_(site_of),
        announced_(program_.definitions.size()),
        announces_arms_(options.arms) {
    for (const DefinitionId definition : options.entered) announced_[definition] = true;
  }

  void definition(DefinitionId id) {
    const Definition& definition = program_.model->definitions[id];
    program_.definitions[id] = out_.begin_block(definition.name, terms_.ids(definition.parameters));
    if (announced_[id]) {
      std::vector<Operand> parameters(definition.parameters.size);
      std::iota(parameters.begin(), parameters.end(), 0);
      announce(id, parameters, definition.span);
    }
    process(definition.body, true);
  }

  void site(Site& site) {
    const Symbol declaration = program_.model->definitions[site.definition].name;
    may_be_branch_ = site.branches.size == 0 || site.is_match;
    if (site.is_match) {
      site.entry = out_.begin_block(declaration, program_.variables_of(site));
      waiting_match(site);
      return;
    }
    if (site.branches.size == 0) {
      site.entry = out_.begin_block(declaration, program_.variables_of(site));
      process(site.kind == SiteKind::Sequel ? site.term : terms_.processes[site.term].next, true);
    }
    for (Branch& branch : std::span(program_.branches).subspan(site.branches.first, site.branches.size)) {
      branch.entry = out_.begin_block(declaration, program_.variables_of(site));
      const Process& prefix = terms_.processes[branch.prefix];
      recurrence_ = branch.recurrence;
      continuation(prefix);
      if (site.simple) site.entry = branch.entry;
    }
  }

 private:
  // What a form still has to emit after the form that it covers. Chains are compiled in a loop, so these pile
  // up.
  struct Closing {
    enum class Kind : std::uint8_t { Land, EndLoop, Emit } kind;
    Address at = 0;
    Op op = Op::Return;
  };
  struct Chain {
    bool tail;  // Nothing follows in this block, so the chain must end by returning.
    std::vector<Closing> closings;

    void then_land(Address jump) { closings.push_back({Closing::Kind::Land, jump}); }
    void then_emit(Op op) { closings.push_back({Closing::Kind::Emit, 0, op}); }
    // For a form whose own code follows what it covers.
    void leave_tail() {
      if (std::exchange(tail, false)) then_emit(Op::Return);
    }
  };

  void waiting_match(const Site& site) {
    const Process& match = terms_.processes[site.term];
    std::vector<Operand> operands(site.variables.size + 1);
    std::iota(operands.begin(), operands.end(), 0);
    const Operand channel = out_.take_registers();
    const auto sides = expressions_.values(terms_.exprs[match.subject].operands);
    const Address equal = out_.emit({.op = Op::JumpIfEqual, .b = sides[0], .c = sides[1]}, match.span);
    out_.emit({.op = Op::Obstacle, .a = channel, .b = sides[0], .c = sides[1]}, match.span);
    const Address never =
        out_.emit({.op = Op::JumpIfEqual, .b = channel, .c = out_.constant(kFalse)}, match.span);
    out_.emit({.op = Op::Wait,
               .a = static_cast<std::int32_t>(site_of_[site.term]),
               .c = out_.operand_list(operands)},
              match.span);
    out_.land(never);
    out_.emit({Op::Return}, match.span);
    out_.land(equal);
    recurrence_ = kNone;
    process(match.next, true);
  }

  void continuation(const Process& prefix) {
    if (prefix.kind == ProcessKind::Output || prefix.kind == ProcessKind::Draw) {
      const Operand top = out_.top;
      const auto message = expressions_.values(prefix.arguments);
      const bool last =
          prefix.kind == ProcessKind::Output && terms_.processes[prefix.next].kind == ProcessKind::Nil;
      out_.emit({.op = Op::Post,
                 .detail = static_cast<std::uint8_t>(last),
                 .b = static_cast<std::int32_t>(message.size()),
                 .c = out_.operand_list(message)},
                prefix.span);
      if (last) return;
      out_.top = top;
    }
    for (const BinderId binder : terms_.ids(prefix.binders)) out_.bind(binder, out_.take_registers());
    if (prefix.kind == ProcessKind::Draw) {
      out_.emit({.op = Op::Draw, .detail = static_cast<std::uint8_t>(prefix.distribution), .a = out_.top - 1},
                prefix.span);
    }
    process(prefix.next, true);
  }

  void process(ProcessId id, bool tail) {
    const Span span = terms_.processes[id].span;
    const Operand top = out_.top;
    Chain chain{tail};
    while (id != kNone) id = form(id, chain);
    for (const Closing& closing : std::views::reverse(chain.closings)) {
      switch (closing.kind) {
        case Closing::Kind::Land: out_.land(closing.at); break;
        case Closing::Kind::EndLoop: expressions_.end_loop(closing.at); break;
        case Closing::Kind::Emit: out_.emit({closing.op}, span); break;
      }
    }
    out_.top = top;
  }

  // Compiles one form, and returns the form that it covers, or kNone at the end of the chain.
  ProcessId form(ProcessId id, Chain& chain) {
    const Process& term = terms_.processes[id];
    if (site_of_[id] != kNone) {
      enter_site(site_of_[id], term, chain);
      return kNone;
    }
    const auto parts = terms_.ids(term.parts);
    switch (term.kind) {
      case ProcessKind::Nil: chain.leave_tail(); return kNone;
      case ProcessKind::New: restrict(term); break;
      case ProcessKind::Let:
        out_.bind(terms_.ids(term.binders)[0], out_.in_register(expressions_.value(term.subject), term.span));
        break;
      case ProcessKind::Match:
        if (chain.tail) chain.then_emit(Op::Return);
        for (const Address jump : expressions_.condition(term.subject)) chain.then_land(jump);
        announce_arm(term.next);
        break;
      case ProcessKind::If: {
        const auto otherwise = expressions_.condition(term.subject);
        announce_arm(parts[0]);
        process(parts[0], chain.tail);
        if (!chain.tail) chain.then_land(out_.emit({Op::Jump}, term.span));
        for (const Address jump : otherwise) out_.land(jump);
        announce_arm(term.next);
        break;
      }
      case ProcessKind::ParOver:
      case ProcessKind::SumOver: repeat(term, chain); break;
      case ProcessKind::Parallel: return parallel(term, chain);
      case ProcessKind::Choice:
        out_.emit({Op::BeginChoice}, term.span);
        for (const ProcessId part : parts) {
          process(part, false);
          out_.emit({Op::EndBranch}, term.span);
        }
        out_.emit({Op::EndChoice}, term.span);
        chain.leave_tail();
        return kNone;
      case ProcessKind::Sequence: break;  // With no site, its left side is 0.
      case ProcessKind::Call: call(id, chain); return kNone;
      default: throw std::logic_error("a process was not resolved");
    }
    return term.next;
  }

  // Returns the part that is left. A recurrence comes last, when observers hear that its process has stayed.
  ProcessId parallel(const Process& term, const Chain& chain) {
    if (!chain.tail || may_be_branch_) out_.emit({Op::Split}, term.span);
    ProcessId last = kNone;
    bool recurs = false;
    for (const ProcessId part : terms_.ids(term.parts)) {
      recurs |= part == recurrence_;
      if (part == recurrence_) continue;
      if (last != kNone) process(last, false);
      last = part;
    }
    if (!recurs || !announced_[terms_.processes[recurrence_].target]) return last;
    process(last, false);
    return recurrence_;
  }

  void call(ProcessId id, Chain& chain) {
    const Process& term = terms_.processes[id];
    const Definition& callee = program_.model->definitions[term.target];
    const Operand first = out_.top;
    const std::vector<Operand> arguments = expressions_.values(term.arguments);
    if (id != recurrence_ && !only_waits(callee)) {
      out_.call(program_.definitions[term.target], arguments, first, chain.tail, term.span);
      return;
    }
    if (announced_[term.target]) announce(term.target, arguments, term.span);
    if (id == recurrence_) {
      chain.leave_tail();
      return;
    }

    // The callee may be this definition, whose parameters are needed again afterwards.
    const auto parameters = terms_.ids(callee.parameters);
    std::vector<Operand> outer;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      outer.push_back(out_.location(parameters[i]));
      out_.bind(parameters[i], out_.in_register(arguments[i], term.span));
    }
    const Symbol caller = std::exchange(out_.declaration, callee.name);
    enter_site(site_of_[callee.body], terms_.processes[callee.body], chain);
    out_.declaration = caller;
    for (std::size_t i = 0; i < parameters.size(); ++i) out_.bind(parameters[i], outer[i]);
  }

  // Whether a call is best replaced by the wait that it comes to at once.
  [[nodiscard]] bool only_waits(const Definition& definition) const {
    constexpr std::size_t kLargest = 4;
    if (site_of_[definition.body] == kNone) return false;
    const auto branches = program_.branches_of(program_.sites[site_of_[definition.body]]);
    const auto is_brief = [&](const Branch& branch) {
      const ExprId subject = terms_.processes[branch.prefix].subject;
      return subject == kNone || is_small(subject, 2);
    };
    return !branches.empty() && branches.size() <= kLargest && std::ranges::all_of(branches, is_brief);
  }

  [[nodiscard]] bool is_small(ExprId id, int depth) const {
    const auto operands = terms_.ids(terms_.exprs[id].operands);
    return operands.empty() ||
           (depth > 0 && operands.size() <= 2 &&
            std::ranges::all_of(operands, [&](ExprId operand) { return is_small(operand, depth - 1); }));
  }

  void announce(DefinitionId definition, std::span<const Operand> arguments, Span span) {
    out_.emit({.op = Op::Enter,
               .a = static_cast<std::int32_t>(definition),
               .b = static_cast<std::int32_t>(arguments.size()),
               .c = out_.operand_list(arguments)},
              span);
  }

  void announce_arm(ProcessId arm) {
    const auto number = static_cast<DefinitionId>(program_.definitions.size() + arm);
    if (announces_arms_) announce(number, {}, terms_.processes[arm].span);
  }

  void restrict(const Process& term) {
    const auto binders = terms_.ids(term.binders);
    const auto rates = terms_.ids(term.arguments);
    for (std::size_t i = 0; i < binders.size(); ++i) {
      const Symbol symbol = terms_.binders[binders[i]].name;
      if (symbol == kNone) continue;
      const Operand name = out_.take_registers();
      out_.emit({.op = Op::New, .a = name, .b = static_cast<std::int32_t>(symbol)}, term.span);
      out_.bind(binders[i], name);
      if (i < rates.size() && rates[i] != kNone) {
        out_.emit({.op = Op::Rate, .b = name, .c = expressions_.value(rates[i])},
                  terms_.exprs[rates[i]].span);
        out_.top = name + 1;
      }
    }
  }

  void repeat(const Process& term, Chain& chain) {
    const bool is_choice = term.kind == ProcessKind::SumOver;
    chain.leave_tail();
    out_.emit({is_choice ? Op::BeginChoice : Op::Split}, term.span);
    const auto loop = expressions_.begin_loop(term.subject);
    out_.bind(terms_.ids(term.binders)[0], loop.item);
    if (is_choice) chain.then_emit(Op::EndChoice);
    chain.closings.push_back({Closing::Kind::EndLoop, loop.start});
    if (is_choice) chain.then_emit(Op::EndBranch);
  }

  void enter_site(SiteId id, const Process& term, Chain& chain) {
    const Site& site = program_.sites[id];
    const auto number = static_cast<std::int32_t>(id);
    std::vector<Operand> operands;
    for (const BinderId variable : program_.variables_of(site)) operands.push_back(out_.location(variable));

    if (site.kind == SiteKind::Sequel) {
      out_.emit({Op::BeginSequence}, term.span);
      process(terms_.ids(term.parts)[0], false);
      if (chain.tail) chain.then_emit(Op::Return);
      chain.then_land(
          out_.emit({.op = Op::EndSequence, .b = number, .c = out_.operand_list(operands)}, term.span));
      out_.call(site.entry, operands, out_.top, chain.tail, term.span);
    } else if (site.is_match) {
      out_.call(site.entry, operands, out_.top, chain.tail, term.span);
    } else if (site.kind == SiteKind::Replication) {
      out_.emit({.op = Op::BeginCopy, .a = number, .c = out_.operand_list(operands)}, term.span);
      out_.call(site.entry, operands, out_.top, false, term.span);
      out_.emit({Op::EndCopy}, term.span);
      chain.leave_tail();
    } else {
      for (const Branch& branch : program_.branches_of(site)) {
        const ExprId subject = terms_.processes[branch.prefix].subject;
        operands.push_back(subject == kNone ? out_.constant(Value()) : expressions_.value(subject));
      }
      const auto arity = static_cast<std::int32_t>(program_.branches_of(site)[0].arity);
      const Op op = !site.simple ? Op::Wait : site.inputs == 0 ? Op::WaitToSend : Op::WaitToReceive;
      out_.emit({.op = op,
                 .detail = static_cast<std::uint8_t>(chain.tail),
                 .a = number,
                 .b = arity,
                 .c = out_.operand_list(operands)},
                term.span);
    }
  }

  Emitter& out_;
  Program& program_;
  const Terms& terms_;
  ExpressionCompiler& expressions_;
  const std::vector<SiteId>& site_of_;
  std::vector<bool> announced_;
  bool announces_arms_;
  bool may_be_branch_ =
      true;  // The present block may run as a branch of a choice, as a continuation never does.
  ProcessId recurrence_ = kNone;  // The call that the present block leaves out, since its process stays.
};

}  // namespace

void compile_processes(Emitter& out, ExpressionCompiler& expressions, const std::vector<SiteId>& site_of,
                       const CompileOptions& options) {
  Program& program = out.program;
  program.definitions.resize(program.model->definitions.size());

  ProcessCompiler compiler(out, expressions, site_of, options);
  for (DefinitionId id = 0; id < program.definitions.size(); ++id) compiler.definition(id);
  for (Site& site : program.sites) compiler.site(site);
}

}  // namespace nupi
