#include "space/event_watcher.hpp"

#include <fmt/core.h>

#include "program/value_text.hpp"

namespace nupi {

EventWatcher::EventWatcher(Universe& universe) : universe_(universe) {
  for (WatchId id = 0; id < universe.watches.size(); ++id) {
    if (universe.watches[id].is_event()) event_watches_.push_back(id);
  }
}

void EventWatcher::listen(Machine& machine) {
  machine.observer = this;
  machine_ = &machine;
  label_ = kSilentLabel;
  events_.clear();
}

std::vector<WatchId> EventWatcher::events() {
  std::ranges::sort(events_);
  return events_;
}

void EventWatcher::sent(NameId channel, std::span<const Value> message) {
  if (!machine_->is_visible(channel)) return;
  const Heap& heap = machine_->heap();
  for (const WatchId id : event_watches_) {
    const Watch& watch = universe_.watches[id];
    if (watch.kind == ExprKind::Did && watch.pattern.matches(heap, channel, message)) events_.push_back(id);
  }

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
  for (std::size_t i = 0; i < message.size(); ++i) {
    if (i > 0) text_ += ", ";
    append_value(text_, heap, message[i], namer);
  }
  text_ += '>';
  label_ = universe_.labels.intern(std::as_bytes(std::span(text_)));
}

void EventWatcher::entered(DefinitionId definition, std::span<const Value> arguments) {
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
