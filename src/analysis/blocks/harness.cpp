// A test becomes one sequential process, its harness. Each step that can take time is a *station*: a choice
// between what the step sends, its timer, and an input on every channel that the test listens to. So a
// message is judged the moment that it comes, and one that comes early cannot wait for its turn.
#include <algorithm>
#include <ranges>

#include "analysis/blocks/hearing.hpp"
#include "syntax/print.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

using Kind = TestStep::Kind;
using Verb = TestMessage::Verb;
using Names = TermMaker::Names;
using Exprs = TermMaker::Exprs;

// The least time that tells two moments apart. A timer this much later comes after all steps of a moment.
constexpr double kTick = 1e-9;
// Each station repeats the test's channels and variables, so the terms can grow faster than the text.
constexpr std::size_t kMostTerms = 4'000'000;

std::set<Symbol> variables_of(const Terms& terms, const Test& test) {
  std::set<Symbol> names;
  for (const TestStep& step : test.steps) {
    for (const BinderId binder : bound_by(step)) names.insert(terms.binders[binder].name);
  }
  names.erase(kNone);
  return names;
}

class HarnessMaker {
 public:
  HarnessMaker(Expansion& expansion, const Test& test)
      : expansion_(expansion),
        make_(expansion.make),
        terms_(make_.terms),
        steps_(test.steps),
        variable_names_(variables_of(terms_, test)),
        overlaps_(terms_, expansion.params, variable_names_),
        ears_(ears_of(overlaps_, steps_)),
        unbound_(variable_names_) {
    harness_.test = test;
    harness_.start = expansion.symbol("test " + quoted_text(expansion.text(test.name)));
  }

  void run() {
    const std::size_t before = terms_.exprs.size();
    for (index_ = 0; index_ < steps_.size(); ++index_) {
      const bool too_large = terms_.exprs.size() - before > kMostTerms;
      define_step(too_large);
      if (too_large) return;
    }
    expansion_.blocks.harnesses.push_back(std::move(harness_));
  }

 private:
  [[nodiscard]] const TestStep& step() const { return steps_[index_]; }

  [[nodiscard]] Names names_bound_by(const TestStep& binding) const {
    Names names;
    for (const BinderId binder : bound_by(binding)) names.push_back(terms_.binders[binder].name);
    std::erase(names, kNone);
    return names;
  }

  [[nodiscard]] Symbol name_of_step(std::size_t index, std::string_view role = "step") const {
    if (index == 0 && role == "step") return harness_.start;
    return expansion_.symbol(fmt::format("{} {} {}", expansion_.text(harness_.start), role, index + 1));
  }

  [[nodiscard]] bool mentions(ExprId root, const std::set<Symbol>& names) const {
    bool found = false;
    walk_expr(terms_, root, [&](ExprId id) {
      found |= terms_.exprs[id].kind == ExprKind::Identifier && names.contains(terms_.exprs[id].name);
    });
    return found;
  }

  void define_step(bool too_large) {
    make_.place = index_ == 0 ? harness_.test.span : step().span;
    Definition definition = make_.definition(name_of_step(index_), variables_, kNone);
    make_.place = step().span;
    if (too_large) {
      expansion_.error("test-too-large", step().span,
                       "by this step, the test has too many channels and names to follow; split it");
    } else {
      definition.body = begin_step();
    }
    expansion_.define(definition, {Generated::Kind::Harness});
    for (const Symbol name : names_bound_by(step())) {
      variables_.push_back(name);
      unbound_.erase(name);
    }
  }

  ProcessId next_step(const Exprs& bound = {}) {
    if (step().kind == Kind::End) return make_.call(expansion_.blocks.passed);
    return make_.call(name_of_step(index_ + 1), joined(make_.names(variables_), bound));
  }

  ProcessId fail(std::int64_t why) { return make_.call(expansion_.blocks.failed, {make_.integer(why)}); }

  ProcessId begin_step() {
    if (step().kind == Kind::Run) return start_process();
    if (step().kind == Kind::New)
      return make_.restrict(names_bound_by(step()), next_step(make_.names(names_bound_by(step()))));
    if (step().kind == Kind::Allow || (step().kind == Kind::Forbid && step().time == kNone)) {
      rules_.push_back(index_);
      return next_step();
    }
    return enter_station();
  }

  ProcessId start_process() {
    expand_agent_calls(expansion_, step().process);
    make_.place = step().span;
    const Symbol name = name_of_step(index_, "run");
    expansion_.define(make_.definition(name, variables_, step().process), {Generated::Kind::Run});
    return make_.join(ProcessKind::Parallel, {make_.call(name, make_.names(variables_)), next_step()});
  }

  // The timers run beside the station, so that a message does not restart them.
  ProcessId enter_station() {
    const std::size_t messages = step().kind == Kind::Exchange ? step().messages.size() : 0;
    passed_.clear();
    contested_ = messages > 0 ? overlaps_.contested(step().messages) : std::vector<bool>();
    Exprs arguments = make_.names(variables_);
    for (std::size_t i = 0; i < messages; ++i) {
      passed_.push_back(make_.hidden(fmt::format("_passed{}", i + 1)));
      arguments.push_back(make_.boolean(false));
    }
    std::vector<ProcessId> parts = start_timers();
    parts.push_back(make_.call(name_of_step(index_, "at"), joined(arguments, make_.names(alarms_))));
    define_station();
    make_.place = step().span;
    return make_.restrict(alarms_, make_.join(ProcessKind::Parallel, parts));
  }

  ProcessId timer(const std::string& stem, const Exprs& delays) {
    ProcessId process = make_.output(make_.name(alarms_.emplace_back(make_.hidden(stem))), {}, make_.nil());
    for (const ExprId delay : delays | std::views::reverse)
      process = make_.link(ProcessKind::After, delay, process);
    return process;
  }

  // A deadline includes its last moment, and a pause leaves its last moment to the next step. The tick is a
  // delay of its own, or comes off at most 1, since a large number would swallow it.
  std::vector<ProcessId> start_timers() {
    alarms_.clear();
    if (step().kind == Kind::End) return {timer("_over", {make_.real(kTick)})};
    if (step().time == kNone) return {};
    const auto time = [&] { return make_.copy(step().time); };
    if (step().kind == Kind::Exchange) return {timer("_late", {time(), make_.real(kTick)})};
    const auto less = [&](ExprId from, ExprId amount) {
      return make_.builtin(Builtin::Max,
                           {make_.chain(OperatorKind::Subtract, {from, amount}), make_.integer(0)});
    };
    const ExprId last_unit = make_.builtin(Builtin::Min, {time(), make_.integer(1)});
    return {timer("_over", {time()}),
            timer("_nearly", {less(time(), make_.integer(1)), less(last_unit, make_.real(kTick))})};
  }

  [[nodiscard]] Names station_parameters() const { return joined(joined(variables_, passed_), alarms_); }

  void define_station() {
    std::vector<ProcessId> branches;
    for (std::size_t i = 0; i < passed_.size(); ++i) {
      const TestMessage& message = step().messages[i];
      if (message.verb == Verb::Send) branches.push_back(send(i));
      if (message.verb == Verb::Take) branches.push_back(unless_passed(i, receive({&message, true})));
    }
    for (const Ear& ear : ears_) {
      if (mentions(ear.first->channel, unbound_)) continue;
      branches.push_back(receive(ear));
      if (harness_.stations.empty() && !mentions(ear.first->channel, variable_names_)) {
        const Process& input = terms_.processes[branches.back()];
        harness_.heard.push_back({input.subject, input.binders.size});
      }
    }
    make_.place = step().span;
    if (!alarms_.empty()) branches.push_back(on_alarm());
    ProcessId body = make_.join(ProcessKind::Choice, branches);
    Exprs open;
    for (std::size_t i = 0; i < passed_.size(); ++i) open.push_back(is_open(i));
    if (!open.empty()) body = make_.when(make_.chain(OperatorKind::Or, open), body, next_step(captures()));
    const Symbol name = name_of_step(index_, "at");
    expansion_.define(make_.definition(name, station_parameters(), body), {Generated::Kind::Harness});
    harness_.stations.push_back({name, index_, variables_});
  }

  ProcessId on_alarm() {
    ProcessId process = step().kind == Kind::Exchange ? fail(kMissedDeadline) : next_step();
    for (const Symbol alarm : alarms_) process = make_.input(make_.name(alarm), {}, process);
    return process;
  }

  ExprId is_open(std::size_t line) { return make_.is_false(make_.name(passed_[line])); }

  [[nodiscard]] bool binds(const MessagePart& part) const {
    return part.capture != kNone && terms_.binders[part.capture].name != kNone;
  }

  Exprs captures() {
    Exprs values;
    for (std::size_t line = 0; line < passed_.size(); ++line) {
      const std::vector<MessagePart>& parts = step().messages[line].parts;
      for (std::size_t i = 0; i < parts.size(); ++i) {
        if (binds(parts[i])) values.push_back(make_.item(passed_[line], i + 1));
      }
    }
    return values;
  }

  ProcessId unless_passed(std::size_t message, ProcessId branch) {
    return passed_.size() == 1 ? branch : make_.when(is_open(message), branch, make_.nil());
  }

  ProcessId stay() { return make_.call(name_of_step(index_, "at"), make_.names(station_parameters())); }

  // Back to the station, with this line ticked off.
  ProcessId tick_off(std::size_t line, ExprId kept) {
    Exprs arguments = make_.names(station_parameters());
    arguments[variables_.size() + line] = kept;
    return make_.call(name_of_step(index_, "at"), arguments);
  }

  ProcessId send(std::size_t index) {
    const TestMessage& message = step().messages[index];
    make_.place = message.span;
    Exprs values;
    for (const MessagePart& part : message.parts) values.push_back(make_.copy(part.value));
    return unless_passed(
        index, make_.output(make_.copy(message.channel), values, tick_off(index, make_.boolean(true))));
  }

  // The channel, and then the values.
  Exprs message_on(const Ear& ear, const Names& received) {
    return joined({make_.copy(ear.first->channel)}, make_.names(received));
  }

  // A value that is kept for nothing would only multiply the states.
  ExprId kept_by(std::size_t line, Exprs message) {
    const std::vector<MessagePart>& parts = step().messages[line].parts;
    for (std::size_t i = 0; !contested_[line] && i < message.size(); ++i) {
      if (i == 0 || !binds(parts[i - 1])) message[i] = make_.integer(0);
    }
    return make_.list(message);
  }

  // The verdict on a message is built from its last resort up. The open lines of the step have the first say,
  // then those that can make room, and then the latest `allow` or `expect no` before it.
  ProcessId receive(const Ear& ear) {
    const TestMessage& heard = *ear.first;
    make_.place = heard.span;
    Names received;
    for (std::size_t i = 0; i < heard.parts.size(); ++i)
      received.push_back(make_.hidden(fmt::format("_got{}", i + 1)));
    ProcessId verdict = ear.strict ? fail(kUnexpectedMessage) : stay();
    for (const std::size_t rule : step().kind == Kind::Forbid ? joined(rules_, {index_}) : rules_) {
      const TestMessage& pattern = steps_[rule].messages.front();
      if (!overlaps_.may_share_channel(pattern, heard)) continue;
      const ProcessId then =
          steps_[rule].kind == Kind::Allow ? stay() : fail(static_cast<std::int64_t>(rule));
      verdict = make_.when(match_condition(make_, pattern, message_on(ear, received)), then, verdict);
    }
    std::vector<std::size_t> lines;
    if (!passed_.empty()) lines = Overlaps::closest_first(step().messages);
    std::erase_if(lines,
                  [&](std::size_t i) { return !overlaps_.may_share_channel(step().messages[i], heard); });
    verdict = make_room(ear, received, lines, verdict);
    for (const std::size_t i : lines | std::views::reverse) {
      const ExprId fits = match_condition(make_, step().messages[i], message_on(ear, received));
      verdict = make_.when(make_.chain(OperatorKind::And, {is_open(i), fits}),
                           tick_off(i, kept_by(i, message_on(ear, received))), verdict);
    }
    return make_.input(make_.copy(heard.channel), received, verdict);
  }

  ProcessId make_room(const Ear& ear, const Names& received, std::vector<std::size_t> lines,
                      ProcessId otherwise) {
    std::erase_if(lines, [&](std::size_t i) { return !contested_[i]; });
    if (lines.empty()) return otherwise;
    const auto return_with = [&](Symbol seats) {
      Exprs arguments = make_.names(station_parameters());
      for (std::size_t i = 0; i < passed_.size(); ++i)
        arguments[variables_.size() + i] = make_.item(seats, i);
      return make_.call(name_of_step(index_, "at"), arguments);
    };
    const Reseating search{name_of_step(index_, fmt::format("search {} at", ++searches_)),
                           joined(station_parameters(), received),
                           step().messages,
                           lines,
                           return_with,
                           otherwise};
    return reseat(expansion_, search, make_.list(make_.names(passed_)),
                  make_.list(message_on(ear, received)));
  }

  Expansion& expansion_;
  TermMaker& make_;
  Terms& terms_;
  const std::vector<TestStep>& steps_;
  Harness harness_;
  std::set<Symbol> variable_names_;
  Overlaps overlaps_;
  std::vector<Ear> ears_;

  // At the step at hand.
  std::size_t index_ = 0;
  Names variables_;
  std::set<Symbol> unbound_;
  std::vector<std::size_t> rules_;  // The steps whose `allow` or `expect no` stands.
  // For each line: false while it is open, and then what it keeps of its message, as [channel, values...].
  Names passed_;
  std::vector<bool> contested_;
  std::size_t searches_ = 0;
  Names alarms_;
};

}  // namespace

void expand_test(Expansion& expansion, const Test& test) { HarnessMaker(expansion, test).run(); }

// Each waits for ever. A run that has passed is at rest there.
void define_verdicts(Expansion& expansion, Span place) {
  TermMaker& make = expansion.make;
  make.place = place;
  const auto define = [&](std::string_view name, const Names& parameters, bool idle) {
    Definition verdict = make.definition(expansion.symbol(name), parameters,
                                         make.link(ProcessKind::Tau, make.integer(0), make.nil()));
    verdict.idle = idle;
    expansion.define(verdict, {Generated::Kind::Harness});
    return verdict.name;
  };
  expansion.blocks.passed = define("test passed", {}, true);
  expansion.blocks.failed = define("test failed", {kNone}, false);
}

}  // namespace nupi
