#include "space/states/roster.hpp"

namespace nupi {

void Roster::move_to(State state) {
  changes_.clear();
  for_each_bit(state.bits() ^ state_.bits(), [&](MoleculeId molecule) {
    changes_.push_back({molecule, (state.bits() & State::bit(molecule)) != 0 ? 1 : -1});
  });
  rests_.difference(state_.rest(), state.rest(), changes_);
  // To study a molecule may throw, which must not leave the move half made.
  for (const Change change : changes_) reactions_.molecule(change.molecule);
  for (const Change change : changes_) apply(change);
  state_ = state;
}

void Roster::apply(Change change) {
  const Molecule& molecule = reactions_.molecule(change.molecule);
  for (const Tally& tally : molecule.tallies)
    tallies_[tally.watch] += std::int64_t{tally.count} * change.copies;
  const auto [entry, is_new] = copies_.try_emplace(change.molecule, 0);
  entry->second += static_cast<std::uint32_t>(change.copies);
  if (is_new) {
    index(molecule, true);
  } else if (entry->second == 0) {
    copies_.erase(entry);
    index(molecule, false);
  }
}

void Roster::index(const Molecule& molecule, bool present) {
  const auto put = [](auto& set, const auto& item, bool in) {
    if (in) {
      set.insert(item);
    } else {
      set.erase(item);
    }
  };
  const auto count = [&](std::size_t& total, std::size_t part) {
    total = present ? total + part : total - part;
  };
  count(particles_, molecule.particles.items.size());
  count(restless_, molecule.at_rest ? 0 : 1);
  put(lively_, molecule.id, present && is_lively(molecule));
  if (molecule.sleeps) put(sleepers_, molecule.id, present);
  for (const Side side : {Senders, Receivers}) {
    for (const PublicOffer& offer : molecule.offers[side]) {
      put(offers_, Entry{offer.channel, side, molecule.id}, present);
      put(busy_, offer.channel, is_offered(offer.channel, Senders) && is_offered(offer.channel, Receivers));
    }
  }
}

bool Roster::is_lively(const Molecule& molecule) const {
  return molecule.may_step_alone[Instant] || molecule.may_step_alone[Rated] || molecule.is_events ||
         (molecule.first_timer && !molecule.sleeps) || universe_.clocked;
}

bool Roster::is_offered(std::uint32_t channel, Side side) const {
  const auto first = offers_.lower_bound({channel, side, 0});
  return first != offers_.end() && first->channel == channel && first->side == side;
}

void Roster::list_active(std::vector<Member>& members, bool and_sleepers) {
  // Some have turned out to have no step of their own.
  std::erase_if(lively_, [&](MoleculeId molecule) { return !is_lively(reactions_.molecule(molecule)); });
  active_.assign(lively_.begin(), lively_.end());
  if (and_sleepers) active_.insert(active_.end(), sleepers_.begin(), sleepers_.end());
  for (const std::uint32_t channel : busy_) {
    for (auto at = offers_.lower_bound({channel, Side{}, 0}); at != offers_.end() && at->channel == channel;
         ++at)
      active_.push_back(at->molecule);
  }
  std::ranges::sort(active_);
  active_.erase(std::ranges::unique(active_).begin(), active_.end());
  for (const MoleculeId molecule : active_)
    members.push_back({&reactions_.molecule(molecule), copies_of(molecule)});
}

}  // namespace nupi
