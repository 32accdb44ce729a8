// The passing of time, and the way of sleepers onto an agenda and off it. See agenda.hpp.
#include "space/states/expander.hpp"

namespace nupi {

void Expander::measure_room() {
  room_ = 1;
  if (!agenda_.empty()) return;
  room_ += Agenda::kMostWithout;
  for (const Member& member : members_) room_ -= member.molecule->sleeps ? member.copies : 0;
}

// Returns the next state's agenda, and moves new sleepers from the changes to it. No step takes a sleeper
// out.
AgendaId Expander::schedule() {
  std::int64_t arrivals = 0;
  for (const Change change : changes_) arrivals += std::max(change.copies, 0);
  if (arrivals < room_) return agenda_.id();
  const auto falls_asleep = [&](Change change) {
    return change.copies > 0 && reactions_.molecule(change.molecule).sleeps;
  };
  arrivals = 0;
  for (const Change change : changes_) arrivals += falls_asleep(change) ? change.copies : 0;
  if (arrivals < room_) return agenda_.id();

  if (agenda_.empty()) {
    for (const Member& member : members_) {
      if (!member.molecule->sleeps) continue;
      take_out(member, member.copies);
      changes_.push_back({member.molecule->id, static_cast<std::int32_t>(member.copies)});
    }
  }
  arrivals_.clear();
  for (Change& change : changes_) {
    if (!falls_asleep(change)) continue;
    const Molecule& real = reactions_.molecule(change.molecule);
    change.molecule = reactions_.retimed(real, Agenda::kTimeless).id;
    arrivals_.push_back({*real.first_timer, change.molecule, change.copies});
    if (real.tallies.empty()) change.copies = 0;
  }
  return agenda_.with(arrivals_);
}

Member Expander::real_member(const Agenda::Entry& entry) {
  return {&reactions_.retimed(reactions_.molecule(entry.timeless), entry.left),
          static_cast<std::uint32_t>(entry.copies)};
}

// For display. No steps can be taken from these members.
void Expander::list_real_sleepers() {
  std::erase_if(members_, [&](const Member& member) { return is_timeless(member); });
  for (const Agenda::Entry& entry : agenda_.entries()) members_.push_back(real_member(entry));
}

std::optional<Time> Expander::first_timer() {
  std::optional<Time> first;
  if (!agenda_.empty()) first = agenda_.entries()[0].left;
  for (const Member& member : members_) {
    if (const auto timer = member.molecule->first_timer; timer && !is_timeless(member))
      first = std::min(*timer, first.value_or(Time::never()));
  }
  return first;
}

// Enters the state between a wait and its step, which is not stored. No molecule falls asleep by waiting.
void Expander::pass_time(Time delay) {
  const auto put_in_aged = [&](const Member& member) {
    aged_.clear();
    reactions_.later(*member.molecule, delay, aged_);
    put_in(aged_, member.copies);
  };
  changes_.clear();
  for (const Member& member : members_) {
    if ((!member.molecule->first_timer && !universe_.clocked) || is_timeless(member)) continue;
    take_out(member, member.copies);
    put_in_aged(member);
  }
  if (!agenda_.empty()) {
    const std::span<const Agenda::Entry> entries = agenda_.entries();
    std::size_t leaving = 0;
    while (leaving < entries.size() && entries[leaving].left.due_by(delay)) ++leaving;
    std::int64_t staying = 0;
    for (const Agenda::Entry& entry : entries.subspan(leaving)) staying += entry.copies;
    if (staying <= Agenda::kMostWithout) leaving = entries.size();
    for (const Agenda::Entry& entry : entries.first(leaving)) {
      const Member member = real_member(entry);
      if (!member.molecule->tallies.empty()) changes_.push_back({entry.timeless, -entry.copies});
      put_in_aged(member);
    }
    agenda_.advance(leaving, delay);
  }
  enter(changed_state());
}

}  // namespace nupi
