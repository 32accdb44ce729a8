#include "logic/scenario/chronicle.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/head.hpp"
#include "analysis/report.hpp"
#include "machine/report.hpp"
#include "program/value_text.hpp"
#include "stepper/names.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

using Kind = TestStep::Kind;

std::string call_of(const std::string& name, const Heap& heap, std::span<const Value> arguments) {
  std::vector<std::string> texts;
  for (const Value argument : arguments) texts.push_back(brief_text(heap, argument));
  return texts.empty() ? name : fmt::format("{}({})", name, fmt::join(texts, ", "));
}

// ", with k = k#1", for the test's variables that these messages use.
std::string values_used(const Terms& terms, const std::vector<const TestMessage*>& messages,
                        const std::map<Symbol, std::string>& variables) {
  std::set<std::string> used;
  const auto note = [&](ExprId id) {
    if (const auto found = variables.find(terms.exprs[id].name); found != variables.end())
      used.insert(fmt::format("{} = {}", terms.symbols[found->first], found->second));
  };
  for (const TestMessage* message : messages) {
    walk_expr(terms, message->channel, note);
    walk_expr(terms, message->condition, note);
    for (const MessagePart& part : message->parts) walk_expr(terms, part.value, note);
  }
  return used.empty() ? "" : fmt::format(", with {}", fmt::join(used, ", "));
}

}  // namespace

bool is_under_test(const Model& model, DefinitionId definition) {
  const Definition& asked = model.definitions[definition];
  if (const auto found = model.blocks.generated.find(asked.name); found != model.blocks.generated.end())
    return found->second.kind == Generated::Kind::State;
  return asked.span.file != model.blocks.loader_file;
}

void Chronicle::follow(Machine& machine) {
  if (machine_ != nullptr) tell_changes(nullptr);
  recorder_.reset();
  machine_ = &machine;
  machine.observer = this;
  recorder_.emplace(machine, [this](const Record& record) { note_step(record); });
}

void Chronicle::entered(DefinitionId definition, std::span<const Value> arguments) {
  if (definition >= model_.definitions.size()) return;  // The arm of a condition.
  const Symbol name = model_.definitions[definition].name;
  if (name == model_.blocks.failed) {
    failure_ = arguments[0].as_small();
  } else if (is_under_test(model_, definition)) {
    note_change(definition, arguments);
  } else if (const auto station = std::ranges::find(harness_.stations, name, &Station::definition);
             station != harness_.stations.end()) {
    arrive(*station, arguments);
  }
}

void Chronicle::arrive(const Station& station, std::span<const Value> arguments) {
  if (std::exchange(step_, station.step) != station.step) since_ = machine_->now();
  for (std::size_t i = 0; i < station.variables.size(); ++i)
    variables_[station.variables[i]] = brief_text(machine_->heap(), arguments[i]);
  awaited_.clear();
  const TestStep& step = harness_.test.steps[step_];
  for (std::size_t i = 0; step.kind == Kind::Exchange && i < step.messages.size(); ++i) {
    if (arguments[station.variables.size() + i] == kFalse) awaited_.push_back(&step.messages[i]);
  }
}

// A state is one that an agent declares, or a definition at whose head a process waits.
void Chronicle::note_change(DefinitionId definition, std::span<const Value> arguments) {
  const Definition& called = model_.definitions[definition];
  const Symbols& symbols = model_.terms.symbols;
  const Heap& heap = machine_->heap();
  if (const auto found = model_.blocks.generated.find(called.name); found != model_.blocks.generated.end()) {
    const Generated& state = found->second;
    if (state.short_name == called.name) return;  // The behaviour, which only leads to the states.
    const std::string instance = brief_text(heap, arguments[0]);
    const std::string call = call_of(symbols[state.short_name], heap, arguments.subspan(state.implicit));
    changes_.push_back({instance, fmt::format("{} is now {}", instance, call), true});
  } else if (!head_of(model_.terms, called).prefixes.empty()) {
    changes_.push_back({symbols[called.name], "enters " + call_of(symbols[called.name], heap, arguments)});
  }
}

// A process that comes back to where it was has not changed.
void Chronicle::tell_changes(const Record* step) {
  for (Change& change : std::exchange(changes_, {})) {
    const bool was_there =
        change.is_instance ||
        (step != nullptr && (step->actor.definition == change.who || step->partner.definition == change.who));
    if (std::exchange(latest_[change.who], change.text) == change.text && was_there) continue;
    story_.push_back({step == nullptr ? 0 : step->time, "  " + change.text});
  }
}

std::string_view Chronicle::title(const Role& role) const {
  return model_.blocks.is(model_.terms.symbols.find(role.definition), Generated::Kind::Run) ? role.who
                                                                                            : role.definition;
}

bool Chronicle::is_harness(const Role& role) const {
  return model_.blocks.is(model_.terms.symbols.find(role.definition), Generated::Kind::Harness);
}

bool Chronicle::is_rigging(const Role& role) const {
  const Symbol name = model_.terms.symbols.find(role.definition);
  return model_.blocks.is(name, Generated::Kind::Harness) ||
         model_.blocks.is(name, Generated::Kind::Lifecycle) ||
         (model_.blocks.loader_file != kNoFile &&
          role.file == model_.sources.path(model_.blocks.loader_file));
}

void Chronicle::note_step(const Record& record) {
  if (record.sends() && is_harness(record.actor) != is_harness(record.partner)) {
    story_.push_back(
        {record.time,
         fmt::format("the test {} {}", is_harness(record.actor) ? "sends" : "receives", label_of(record))});
  } else if (record.kind == Record::Kind::Output) {
    story_.push_back({record.time, "the environment takes " + label_of(record)});
  } else if (record.sends() && !is_rigging(record.actor) && !is_rigging(record.partner)) {
    story_.push_back(
        {record.time,
         fmt::format("{} sends {} to {}", title(record.actor), label_of(record), title(record.partner)),
         true});
  }
  tell_changes(&record);
  records.push_back(record);
}

std::string Chronicle::expectation() const {
  const TestStep& step = harness_.test.steps[step_];
  const Sources& sources = model_.sources;
  if (failure_ && *failure_ >= 0) {
    const TestMessage& banned = harness_.test.steps[static_cast<std::size_t>(*failure_)].messages.front();
    return fmt::format("no {}{}", sources.text(banned.span),
                       values_used(model_.terms, {&banned}, variables_));
  }
  if (step.kind == Kind::End) return "no more messages, and all to come to rest";
  const std::string_view time = step.time == kNone ? "" : sources.text(model_.terms.exprs[step.time].span);
  if (step.kind != Kind::Exchange) return fmt::format("quiet for {}, from time {}", time, since_);
  std::vector<std::string> wanted;
  for (const TestMessage* message : awaited_) {
    const bool sent = message->verb == TestMessage::Verb::Send;
    wanted.push_back(fmt::format("{}{}", sent ? "to send " : "", sources.text(message->span)));
  }
  return fmt::format("{}{}{}", fmt::join(wanted, " and "),
                     time.empty() ? "" : fmt::format(" within {} of time {}", time, since_),
                     values_used(model_.terms, awaited_, variables_));
}

std::string Chronicle::arrival() const {
  const Record& last = records.back();
  return fmt::format("{} at time {}, from {} ({}:{})", label_of(last), last.time, title(last.actor),
                     last.actor.file, last.actor.line);
}

std::vector<Note> Chronicle::waiting() const {
  constexpr std::size_t kListed = 200;
  constexpr std::size_t kShown = 8;
  Machine copy = *machine_;
  std::vector<Note> notes;
  for (const Waiting& process : list_leftovers(copy, kListed, kListed).listed) {
    const Symbol name = model_.definitions[process.definition].name;
    if (model_.blocks.is(name, Generated::Kind::Harness) || notes.size() == kShown) continue;
    notes.push_back(
        {fmt::format("{} {}", title_of(copy.program(), process.definition), process.text), process.span});
  }
  return notes;
}

Departure Chronicle::departure(std::optional<std::size_t> loop_start) {
  tell_changes(nullptr);
  const bool banned = failure_ && *failure_ >= 0;
  const std::size_t step = banned ? static_cast<std::size_t>(*failure_) : step_;
  Departure departure{harness_.test.steps[step].span, expectation(), {}, story_};
  if (banned || failure_ == kUnexpectedMessage) {
    departure.came = arrival();
    return departure;
  }
  if (loop_start) {
    Record& first = records[*loop_start];
    first.starts_loop = true;
    departure.came = fmt::format("a loop of {} that can repeat for ever, starting where {}",
                                 counted(records.size() - *loop_start, "step"), text_of(first));
  } else {
    departure.came = failure_ ? "nothing in that time" : "nothing, and no step is possible any more";
  }
  departure.waiting = waiting();
  return departure;
}

}  // namespace nupi
