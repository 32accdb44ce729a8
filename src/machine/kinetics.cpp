#include "machine/kinetics.hpp"

namespace nupi {
namespace {

// The item from `first` on that has the key of `blank`, which is added if there is none.
template <class Item, class Key>
Item& item_like(Buffer<Item>& items, std::uint32_t first, Key Item::* key, const Item& blank) {
  Item* const found = std::ranges::find(items.begin() + first, items.end(), blank.*key, key);
  if (found != items.end()) return *found;
  items.push_back(blank);
  return items.back();
}

}  // namespace

const Kinetics::Reaction* Kinetics::find(const Program& program, const Heap& heap, Soup& soup,
                                         Ports::Pick pick, Random random) {
  if (!soup.ports.keeps_slot(pick.port)) return nullptr;
  const Step step = soup.pick(heap, pick.port, random);
  if (latest_.size() <= pick.slot) latest_.resize(pick.slot + 1);
  Reaction& latest = latest_[pick.slot];
  for (const Reaction* known = &latest;; known = &earlier_[known->earlier]) {
    if (known->actor == step.actor && known->partner == step.partner) return known;
    if (known->earlier == kNone) break;
  }
  std::optional<Reaction> reaction = learn(program, soup, step);
  if (!reaction) return nullptr;
  if (latest.actor.frame != kNoFrame) {
    reaction->earlier = static_cast<std::uint32_t>(earlier_.size());
    earlier_.push_back(latest);
  }
  latest = *reaction;
  if (soup.ports.rated_slots() <= SumTree::kFew) tabulate(soup.ports, pick.slot);
  return &latest;
}

void Kinetics::tabulate(const Ports& ports, SumTree::Slot slot) {
  changes_.resize(latest_.size());
  Changes& changes = changes_[slot] = {};
  for (const Ports::Shift& shift : shifts_of(latest_[slot])) {
    const SumTree::Slot changed = ports.slot(shift.port);
    changes[changed / 2].senders[changed % 2] = shift.members[Senders];
    changes[changed / 2].receivers[changed % 2] = shift.members[Receivers];
    changes[changed / 2].excluded[changed % 2] = shift.excluded;
  }
}

std::array<std::int32_t, SumTree::kFew> Kinetics::changes_of(DefinitionId counted) const {
  std::array<std::int32_t, SumTree::kFew> changes{};
  for (std::size_t slot = 0; slot < changes_.size(); ++slot) {
    for (const Soup::Migration& migration : migrations_of(latest_[slot]))
      changes[slot] += migration.counted == counted ? migration.change : 0;
  }
  return changes;
}

// A count may be below zero on the way, since the reactions are not in the order in which they came.
void Kinetics::repeat(Soup& soup, std::span<const std::int32_t> times) const {
  for (std::size_t slot = 0; slot < times.size(); ++slot) {
    if (times[slot] > 0) apply(soup, latest_[slot], times[slot]);
  }
}

std::optional<Kinetics::Reaction> Kinetics::learn(const Program& program, Soup& soup, const Step& step) {
  // An output to the environment is logged.
  if (!step.has_partner() && soup.frames.branch(step.actor).kind == BranchKind::Output) return std::nullopt;
  Reaction reaction{step.actor,
                    step.partner,
                    {static_cast<std::uint32_t>(migrations_.size())},
                    {static_cast<std::uint32_t>(shifts_.size())}};
  const auto add_party = [&](Party party) {
    const Branch& branch = soup.frames.branch(party);
    return branch.yields && soup.in_crowd(party.frame) &&
           (branch.stays || add_member(soup, reaction, soup.frames.site_id(party.frame), -1)) &&
           std::ranges::all_of(program.yields_of(branch),
                               [&](SiteId site) { return add_member(soup, reaction, site, 1); });
  };
  if (!add_party(step.actor) || (step.has_partner() && !add_party(step.partner))) {
    migrations_.truncate(reaction.migrations.first);
    shifts_.truncate(reaction.shifts.first);
    return std::nullopt;
  }
  reaction.migrations.size = static_cast<std::uint32_t>(migrations_.size()) - reaction.migrations.first;
  reaction.shifts.size = static_cast<std::uint32_t>(shifts_.size()) - reaction.shifts.first;
  return reaction;
}

// Returns false unless the site has a crowd with only rated offers.
bool Kinetics::add_member(Soup& soup, const Reaction& reaction, SiteId site, std::int32_t change) {
  if (soup.crowd_at(site) == kNoFrame) return false;
  const Frames::View crowd = soup.frames.view(soup.crowd_at(site));
  const auto shift_on = [&](NameId port) -> Ports::Shift& {
    return item_like(shifts_, reaction.shifts.first, &Ports::Shift::port, soup.ports.no_shift(port));
  };
  for (std::uint32_t i = 0; i < crowd.site->branches.size; ++i) {
    if (!soup.ports.keeps_slot(crowd.offers()[i].port)) return false;
    shift_on(crowd.offers()[i].port).members[crowd.side(i)] += change;
  }
  if (crowd.site->mixed) crowd.for_each_own_pair([&](NameId port) { shift_on(port).excluded += change; });
  item_like(migrations_, reaction.migrations.first, &Soup::Migration::crowd, soup.migration(crowd, 0))
      .change += change;
  return true;
}

}  // namespace nupi
