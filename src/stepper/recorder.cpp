#include "stepper/recorder.hpp"

#include "program/value_text.hpp"
#include "stepper/names.hpp"
#include "syntax/print.hpp"

namespace nupi {
namespace {

Record::Kind kind_of(BranchKind kind, bool has_partner) {
  switch (kind) {
    case BranchKind::Output: return has_partner ? Record::Kind::Communication : Record::Kind::Output;
    case BranchKind::After: return Record::Kind::Timer;
    case BranchKind::Draw: return Record::Kind::Draw;
    default: return Record::Kind::Tau;
  }
}

std::uint32_t depth_across(const Machine& machine, const Step& step) {
  if (step.across == kTopScope) return 0;
  auto ways = machine.soup().ways_to_meet(machine.heap(), step.port, step.actor, step.partner);
  std::erase(ways, kTopScope);
  return static_cast<std::uint32_t>(std::ranges::find(ways, step.across) - ways.begin() + 1);
}

// Values that hold the private names which the receiver has.
void find_known(const Machine& machine, const Step& step, std::vector<Value>& known) {
  known.clear();
  if (!step.has_partner()) return;
  const std::span<const Value> variables = machine.soup().frames.variables(step.partner.frame);
  if (step.across == kTopScope) {
    known.assign(variables.begin(), variables.end());
    return;
  }
  // The receiver is given in the sender's copy, but its own copy will have other names.
  for (const NameId name : private_names_in(machine.heap(), variables)) {
    if (machine.heap().serial(Value::name(name)) <= machine.soup().scopes[step.across].shared_serial)
      known.push_back(Value::name(name));
  }
}

void add_message(Record& record, const Heap& heap, std::span<const Value> message,
                 std::span<const Value> known) {
  for (const Value value : message) record.values.push_back(value_text(heap, value));
  if (record.kind != Record::Kind::Communication) return;
  const std::vector<NameId> sent = private_names_in(heap, message);
  // A receiver may hold long lists, which need no search for a name that is newer than they are.
  std::uint64_t oldest = UINT64_MAX;
  for (const NameId name : sent) oldest = std::min(oldest, heap.serial(Value::name(name)));
  std::vector<NameId> held = private_names_in(heap, known, oldest);
  std::ranges::sort(held);
  for (const NameId name : sent) {
    if (!std::ranges::binary_search(held, name))
      record.extruded.push_back(value_text(heap, Value::name(name)));
  }
}

}  // namespace

void Narrator::learn(const Program& program, DefinitionId definition) {
  std::vector<ProcessId> prefixes;
  for (const Site& site : std::ranges::equal_range(program.sites, definition, {}, &Site::definition)) {
    for (const Branch& branch : program.branches_of(site)) prefixes.push_back(branch.prefix);
  }
  std::ranges::sort(prefixes, {}, [&](ProcessId prefix) { return program.span_of(prefix); });

  const Model& model = *program.model;
  std::unordered_map<std::string, std::uint32_t> counts;
  for (const ProcessId prefix : prefixes) {
    const Span span = program.span_of(prefix);
    const Position at = model.sources.position(span);
    Role& role = (*prefixes_)[prefix] = {.definition = program.name_of(definition),
                                         .file = model.sources.path(span.file),
                                         .line = at.line,
                                         .column = at.column,
                                         .prefix = print_prefix(model.terms, prefix)};
    role.nth = ++counts[role.prefix];
  }
}

const Role& Narrator::prefix_of(const Machine& machine, Party party) {
  const Frames& frames = machine.soup().frames;
  const ProcessId prefix = frames.branch(party).prefix;
  if (const auto found = prefixes_->find(prefix); found != prefixes_->end()) return found->second;
  learn(machine.program(), frames.site(party.frame).definition);
  return prefixes_->at(prefix);
}

void Narrator::fill(Role& role, const Machine& machine, Party party) {
  const Soup& soup = machine.soup();
  const Terms& terms = machine.program().model->terms;
  role = prefix_of(machine, party);
  role.who = who ? who(party.frame) : call_text(machine, party.frame);
  const auto binders = machine.program().variables_of(soup.frames.site(party.frame));
  const auto values = soup.frames.variables(party.frame);
  for (std::size_t i = 0; i < binders.size(); ++i) {
    const Symbol name = terms.binders[binders[i]].name;
    if (name != kNone)
      role.variables.emplace_back(terms.symbols[name], brief_text(machine.heap(), values[i]));
  }
  const Offer offer = soup.frames.offer(party);
  role.queued = soup.in_crowd(party.frame)
                    ? soup.ports.stored(offer.port, side_of(soup.frames.branch(party).kind))
                    : offer.position;
}

void Narrator::fill(Record& record, const Machine& machine, const Step& step) {
  static const Record blank;
  const Soup& soup = machine.soup();
  record = blank;  // A copy, since a move would give up the storage.
  record.kind = kind_of(soup.frames.branch(step.actor).kind, step.has_partner());
  record.step = machine.steps() + 1;
  record.time = machine.now();
  record.clock = machine.time();
  record.across = depth_across(machine, step);
  if (soup.ports.instant_steps() == 0) record.rate = soup.ports.rate(step.port);
  fill(record.actor, machine, step.actor);
  if (step.has_partner()) fill(record.partner, machine, step.partner);
  if (record.sends())
    append_value(record.channel, machine.heap(), Value::name(machine.channel_of(step.port)));
}

Role Narrator::role_of(const Machine& machine, Party party) {
  Role role;
  fill(role, machine, party);
  return role;
}

Record Narrator::outline(const Machine& machine, const Step& step) {
  Record record;
  fill(record, machine, step);
  return record;
}

Record Narrator::preview(Machine& machine, const Move& move) {
  Record record = outline(machine, move.step);
  if (move.delay != Move::Delay::None) {
    record.clock = move.time;
    record.time = move.time.to_nine_places().value();
  }
  if (!record.sends()) return record;
  try {
    std::vector<Value> known;
    find_known(machine, move.step, known);
    add_message(record, machine.heap(), machine.preview(move.step.actor), known);
  } catch (const RunError& error) {
    record.values = {"?"};
    record.notes.push_back("this step will fail: " + error.diagnostic.message);
  }
  return record;
}

Recorder::Recorder(Machine& machine, std::function<void(const Record&)> receive)
    : Relay(machine), receive_(std::move(receive)) {}

void Recorder::stepping(const Step& step) {
  narrator.fill(record_, machine_, step);
  record_.fails = true;  // Until it is over.
  find_known(machine_, step, known_);
  Relay::stepping(step);
}

void Recorder::sent(NameId channel, std::span<const Value> message) {
  add_message(record_, machine_.heap(), message, known_);
  Relay::sent(channel, message);
}

void Recorder::drew(Value value) {
  record_.values = {value_text(machine_.heap(), value)};
  Relay::drew(value);
}

void Recorder::stepped() {
  record_.fails = false;
  Relay::stepped();
  receive_(record_);
}

}  // namespace nupi
