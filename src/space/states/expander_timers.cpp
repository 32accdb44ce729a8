// Between the molecules that take steps, which have their real times, and the timeless ones of an agenda.
#include "space/states/expander.hpp"

namespace nupi {

// Each timeless member gives way to the real molecules that it stands for.
void Expander::take_in_timers() {
  awake_.clear();
  woken_.clear();
  timed_ = 0;
  const auto has_timer = [](const Member& member) { return member.molecule->first_timer.has_value(); };
  if (!has_agenda()) {
    for (const Member& member : members_) timed_ += has_timer(member) ? member.copies : 0;
    room_ = Agenda::kMostWithout + 1 - timed_;
    return;
  }
  room_ = 0;
  for (const Member& member : members_) {
    if (has_timer(member)) awake_.push_back(member.molecule->id);
  }
  std::ranges::sort(awake_);
  std::erase_if(members_, has_timer);
  for (const Agenda::Entry& entry : agenda_.entries()) {
    timed_ += entry.copies;
    if (std::ranges::binary_search(awake_, entry.timeless)) wake(entry);
  }
}

void Expander::wake(const Agenda::Entry& entry) {
  const Molecule& timeless = reactions_.molecule(entry.timeless);
  const Molecule& real = reactions_.retimed(timeless, entry.left);
  members_.push_back({&real, static_cast<std::uint32_t>(entry.copies)});
  woken_.emplace_back(&timeless, &real);
}

// With no time, it wakes all.
void Expander::wake_due_by(std::optional<Time> time) {
  for (const Agenda::Entry& entry : agenda_.entries()) {
    if (time && !entry.left.due_by(*time)) return;
    if (!std::ranges::binary_search(awake_, entry.timeless)) wake(entry);
  }
}

// Drafts the next state's agenda, and turns the changes into those of the molecules that the state holds.
// Those that come in have already aged by the time that has `passed`. Returns false if the agenda stays.
bool Expander::reschedule(Time passed) {
  std::int64_t arrivals = 0;
  for (const Change change : changes_) arrivals += std::max(change.copies, 0);
  if (arrivals < room_) return false;
  std::int64_t timed = timed_;
  for (const auto [molecule, copies] : changes_)
    timed += reactions_.molecule(molecule).first_timer ? copies : 0;
  const bool needs_agenda = timed > Agenda::kMostWithout;
  if (!has_agenda() && !needs_agenda) return false;

  timer_changes_.clear();
  const auto schedule = [&](const Molecule& real, std::int32_t copies, Time aged) {
    timer_changes_.push_back(
        {*real.first_timer + aged, reactions_.retimed(real, Agenda::kTimeless).id, copies});
    return Change{timer_changes_.back().timeless, copies};
  };
  for (Change& change : changes_) {
    if (const Molecule& real = reactions_.molecule(change.molecule); real.first_timer)
      change = schedule(real, change.copies, change.copies > 0 ? passed : Time());
  }
  for (const Member& member : has_agenda() ? std::span<Member>() : members_) {
    if (!member.molecule->first_timer) continue;
    take_out(member, member.copies);
    changes_.push_back(schedule(*member.molecule, static_cast<std::int32_t>(member.copies), {}));
  }
  if (timer_changes_.empty()) return false;
  universe_.poll(agenda_.entries().size());
  agenda_.make_draft(timer_changes_);
  if (needs_agenda) return true;
  for (const auto& [left, timeless, copies] : agenda_.draft()) {
    changes_.push_back({timeless, -copies});
    changes_.push_back({reactions_.retimed(reactions_.molecule(timeless), left - passed).id, copies});
  }
  agenda_.drop_draft();
  return true;
}

}  // namespace nupi
