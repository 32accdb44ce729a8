#include "space/shapes/event_watcher.hpp"

#include <fmt/core.h>

#include "program/value_text.hpp"

namespace nupi {

LabelId step_key(const Machine& machine, const Step& step) {
  const auto key_of = [&](Party party) { return process_key(machine, party.frame).mixed() + party.branch; };
  return static_cast<LabelId>(scramble(key_of(step.actor)) + (step.has_partner() ? key_of(step.partner) : 0));
}

EventWatcher::EventWatcher(Universe& universe, NameMap* names, Labelling labelling)
    : universe_(universe), names_(names), labelling_(labelling) {
  for (WatchId id = 0; id < universe.watches.size(); ++id) {
    if (universe.watches[id].is_event()) event_watches_.push_back(id);
  }
}

void EventWatcher::listen(Machine& machine) {
  machine.observer = this;
  machine_ = &machine;
  label_ = kSilentLabel;
  events_.clear();
  message.clear();
  comparisons.clear();
}

std::vector<WatchId> EventWatcher::events() {
  std::ranges::sort(events_);
  return events_;
}

void EventWatcher::stepping(const Step& step) {
  if (labelling_ == Labelling::ByParties) label_ = step_key(*machine_, step);
  if (universe_.coverage != nullptr) universe_.coverage->note_step(*machine_, step);
}

void EventWatcher::append(Value value, Words& words) {
  flatten(machine_->heap(), value, words, [&](NameId name) { return names_->number_of_name(name); });
}

void EventWatcher::compared(const Instruction& comparison, Value left, Value right) {
  const Heap& heap = machine_->heap();
  if (heap.serial(left) == 0 && heap.serial(right) == 0) return;
  const auto at = static_cast<Address>(&comparison - machine_->program().code.data());
  const auto how = static_cast<Comparing>(comparison.detail);
  if (how == Comparing::ItemsInOrder) {
    append(left, comparisons.emplace_back(Comparison{at}).left);
    return;
  }
  Words other;
  append(right, other);
  for (const Value item : how == Comparing::ItemsWithValue && left.is_list()
                              ? heap.items(left)
                              : std::span<const Value>(&left, 1)) {
    Words one;
    append(item, one);
    const auto [a, b] = first_difference(one, other);
    if (!a.empty() && (has_mark(a[0], Mark::Hole) || has_mark(b[0], Mark::Hole)))
      comparisons.push_back({at, {a.begin(), a.end()}, {b.begin(), b.end()}});
  }
}

void EventWatcher::sent(NameId channel, std::span<const Value> values) {
  if (machine_->program().has_environment) {
    for (const Value value : values) append(value, message);
    return;
  }
  if (!machine_->is_visible(channel)) return;
  const Heap& heap = machine_->heap();
  for (const WatchId id : event_watches_) {
    const Watch& watch = universe_.watches[id];
    if (watch.kind == ExprKind::Did && watch.pattern.matches(heap, channel, values)) events_.push_back(id);
  }
  if (labelling_ != Labelling::ByMessage) return;

  // States are equal up to renaming, so a label numbers its private names afresh.
  std::vector<NameId> seen;
  const PrivateNamer namer = [&](NameId name) {
    const auto number = std::ranges::find(seen, name) - seen.begin();
    if (number == std::ssize(seen)) seen.push_back(name);
    return fmt::format("#{}", number + 1);
  };
  text_.clear();
  append_value(text_, heap, Value::name(channel), namer);
  text_ += '<';
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i > 0) text_ += ", ";
    append_value(text_, heap, values[i], namer);
  }
  text_ += '>';
  label_ = universe_.labels.intern(std::as_bytes(std::span(text_)));
}

void EventWatcher::entered(DefinitionId definition, std::span<const Value> arguments) {
  if (universe_.coverage != nullptr) universe_.coverage->note_entry(definition);
  for (const WatchId id : event_watches_) {
    const Watch& watch = universe_.watches[id];
    if (watch.kind == ExprKind::Entered && watch.definition == definition &&
        std::ranges::find(events_, id) == events_.end() &&
        watch.pattern.matches(machine_->heap(), arguments)) {
      events_.push_back(id);
    }
  }
}

}  // namespace nupi
