#include "space/states/reactions.hpp"

namespace nupi {

Reactions::Reactions(Universe& universe, Labelling labelling)
    : universe_(universe),
      shapes_(universe),
      steps_(universe, shapes_, labelling),
      store_(universe, shapes_),
      listed_(kListed),
      mixer_(shapes_, steps_, mixture_) {}

void Reactions::trim(std::size_t particles) {
  const bool shapes_too = shapes_.are_too_many(steps_.size(), particles);
  const std::size_t held = known_particles_ + 4 * known_count_ + reactions_.size() / 2;
  if (!shapes_too && !allowance_.is_spent(held, 12 * particles)) return;
  known_count_ = known_particles_ = offer_count_ = 0;
  std::ranges::fill(listed_, nullptr);
  unlisted_.clear();
  pairs_.clear();
  reactions_.clear();
  products_.clear();
  if (shapes_too) {
    steps_.forget();
    shapes_.forget();
  }
}

const Molecule& Reactions::find(MoleculeId id) {
  if (const auto found = unlisted_.find(id); found != unlisted_.end()) return *found->second;
  if (known_count_ == known_.size()) known_.emplace_back();
  Molecule& molecule = known_[known_count_++];
  molecule.id = id;
  allowance_.note_learnt(id);
  molecule.orbits.clear();
  if (store_.read(id, molecule.particles)) molecule.orbits = store_.orbits(molecule.particles);
  study(molecule);
  known_particles_ += molecule.particles.items.size();
  (id < kListed ? listed_[id] : unlisted_[id]) = &molecule;
  return molecule;
}

void Reactions::study(Molecule& molecule) {
  const std::vector<Particle>& particles = molecule.particles.items;
  molecule.at_rest = true;
  molecule.is_events = particles[0].shape->header.kind == ShapeKind::Events;
  molecule.may_step_alone = {};
  const bool several = particles.size() > 1 || particles[0].copies > 1;
  molecule.reactions = {};
  molecule.first_timer.reset();
  molecule.last_retimed = {};
  molecule.tallies.clear();
  for (auto& offers : molecule.offers) offers.clear();

  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    const Shape& shape = *particles[i].shape;
    molecule.at_rest &= shape.at_rest;
    for (const Speed speed : {Instant, Rated}) molecule.may_step_alone[speed] |= shape.steps_alone[speed];
    if (shape.first_timer)
      molecule.first_timer = std::min(*shape.first_timer, molecule.first_timer.value_or(Time::never()));
    for (const Tally& tally : shape.tallies)
      molecule.tallies.push_back({tally.watch, tally.count * particles[i].copies});
    if (!molecule.represents(i)) continue;
    for (const ShapeOffer& offer : shape.offers) {
      molecule.may_step_alone[offer.speed] |= several;
      if (offer.holes.empty() && !offer.stopped)
        molecule.offers[offer.side].push_back({offer.channel, offer.speed, i, &offer, offer_count_++});
    }
  }
  molecule.sleeps = sleeps(molecule);
  if (molecule.sleeps) molecule.may_step_alone = {};
}

// Tests the outputs and inputs that can meet within the molecule, up to symmetry, until one pair passes.
template <class Test>
bool Reactions::any_inner_pair(const Molecule& molecule, Speed speed, const Test& test) {
  const Particles& particles = molecule.particles;
  const auto for_each_offer = [&](Side side, const auto& visit) {
    for (std::uint32_t i = 0; i < particles.items.size(); ++i) {
      for (const ShapeOffer& offer : particles.items[i].shape->offers) {
        if (offer.side != side || offer.speed != speed || offer.stopped) continue;
        const std::uint64_t key = particles.channel_key({i, &offer});
        visit(Meeting{i, &offer}, first_receiver_[(key + 7 * (key >> 32U)) & (first_receiver_.size() - 1)]);
      }
    }
  };
  std::size_t offers = 0;
  for (const Particle& particle : particles.items) offers += particle.shape->offers.size();
  first_receiver_.assign(std::bit_ceil(2 * offers), kNone);
  moves_.assign(particles.items.size(), 0);
  for (std::uint32_t i = 0; i < molecule.orbits.size(); ++i)
    moves_[molecule.orbits[i]] |= molecule.represents(i) ? 0 : 1;
  receivers_.clear();
  for_each_offer(Receivers, [&](Meeting input, std::uint32_t& first) {
    receivers_.emplace_back(std::exchange(first, static_cast<std::uint32_t>(receivers_.size())), input);
  });
  bool found = false;
  for_each_offer(Senders, [&](Meeting output, std::uint32_t first) {
    if (!molecule.represents(output.particle)) return;
    // The symmetries that move a receiver may move the sender too, unless it is alone in its orbit.
    const bool stays = moves_[output.particle] == 0;
    for (std::uint32_t at = first; at != kNone && !found; at = receivers_[at].first) {
      const Meeting input = receivers_[at].second;
      if ((stays && !molecule.represents(input.particle)) || !particles.can_meet(output, input)) continue;
      found = test(output, input);
    }
  });
  return found;
}

// Every thread must give the same answer at any time, or a state would have two forms.
bool Reactions::sleeps(const Molecule& molecule) {
  if (!universe_.has_agendas || !molecule.first_timer || molecule.first_timer->due_by({})) return false;
  if (!molecule.offers[Senders].empty() || !molecule.offers[Receivers].empty()) return false;
  return std::ranges::none_of(std::array{Instant, Rated}, [&](Speed speed) {
    const auto steps_alone = [&](const Particle& particle) { return particle.shape->steps_alone[speed]; };
    return molecule.may_step_alone[speed] &&
           (std::ranges::any_of(molecule.particles.items, steps_alone) ||
            any_inner_pair(molecule, speed, [](Meeting, Meeting) { return true; }));
  });
}

Slice Reactions::work_out_alone(const Molecule& molecule, Speed speed) {
  begin_reactions();
  for (std::uint32_t i = 0; i < molecule.particles.items.size(); ++i) {
    const Particle& particle = molecule.particles.items[i];
    if (!particle.shape->steps_alone[speed] || !molecule.represents(i)) continue;
    for (const Outcome& outcome : steps_.alone(*particle.shape, speed)) {
      mixture_ = molecule.particles;
      mixer_.step(i, outcome);
      finish_reaction(outcome.label);
    }
  }
  any_inner_pair(molecule, speed, [&](Meeting output, Meeting input) {
    mixture_ = molecule.particles;
    finish_reaction(mixer_.meet(output, input));
    return false;
  });
  molecule.may_step_alone[speed] = !drafted_.empty();
  return commit_reactions();
}

std::uint32_t Reactions::find_together(const Molecule& sender, const PublicOffer& output,
                                       const Molecule& receiver, const PublicOffer& input) {
  const std::uint64_t key = std::uint64_t{output.serial} << 32U | input.serial;
  if (const auto found = pairs_.find(key); found != pairs_.end()) return found->second;

  // The receiver's names are kept apart from the sender's. Should the two be equal and have none, the
  // reaction takes both.
  begin_reactions();
  mixture_ = sender.particles;
  const auto particles = static_cast<std::uint32_t>(mixture_.items.size());
  mixture_.append(receiver.particles);
  finish_reaction(mixer_.meet({output.particle, output.offer}, {particles + input.particle, input.offer}));
  return pairs_[key] = commit_reactions().first;
}

void Reactions::begin_reactions() {
  drafts_.all.clear();
  drafted_.clear();
}

void Reactions::finish_reaction(LabelId label) {
  universe_.poll(Universe::kWordsForAStep + mixture_.items.size());
  if (std::vector<WatchId>& events = mixer_.events; !events.empty()) {
    std::ranges::sort(events);
    events.erase(std::ranges::unique(events).begin(), events.end());
    add_events(events, mixture_);
  }
  const std::size_t before = drafts_.all.size();
  store_.draft(mixture_, drafts_, mixer_.may_leave_garbage);
  drafted_.emplace_back(label, drafts_.all.size() - before);
}

Slice Reactions::commit_reactions() {
  const Slice all{static_cast<std::uint32_t>(reactions_.size()), static_cast<std::uint32_t>(drafted_.size())};
  auto first = static_cast<std::uint32_t>(products_.size());
  store_.commit(drafts_, products_);
  for (const auto& [label, count] : drafted_) {
    Reaction& reaction = reactions_.emplace_back(Reaction{.label = label, .products = {first, count}});
    first += count;
    for (const auto [molecule, copies] : products(reaction)) {
      reaction.only_bits &= molecule < State::kBits && copies == 1 && (reaction.bits >> molecule & 1U) == 0;
      if (!reaction.only_bits) break;
      reaction.bits |= State::bit(molecule);
      if (universe_.has_agendas && this->molecule(molecule).sleeps) ++reaction.sleepers;
    }
  }
  return all;
}

void Reactions::add_events(std::span<const WatchId> events, Particles& particles) {
  if (!events.empty()) particles.items.push_back({&shapes_.events(events), 1, 0});
}

void Reactions::later(const Molecule& molecule, Time delay, std::vector<Product>& products) {
  mixture_ = molecule.particles;
  for (std::uint32_t i = 0; i < molecule.particles.items.size(); ++i) {
    const Particle& particle = molecule.particles.items[i];
    if (!particle.shape->first_timer && !universe_.clocked) continue;
    const Particles& aged = steps_.later(*particle.shape, delay);
    if (std::ranges::is_sorted(aged.names)) {
      mixture_.items[i].shape = aged.items[0].shape;
      continue;
    }
    mixture_.items[i].copies = 0;
    for (const std::uint32_t name : aged.names)
      mixture_.names.push_back(molecule.particles.names_of(particle)[name]);
    mixture_.add(*aged.items[0].shape, particle.copies);
  }
  mixture_.merge_twins();
  store_.store(mixture_, products);
}

const Molecule& Reactions::retimed(const Molecule& original, Time left) {
  if (original.last_retimed.first != left) {
    retimed_.clear();
    later(original, *original.first_timer - left, retimed_);
    original.last_retimed = {left, retimed_[0].molecule};
  }
  const Molecule& moved = molecule(original.last_retimed.second);
  if (moved.last_retimed.first == Time()) moved.last_retimed = {*original.first_timer, original.id};
  return moved;
}

std::vector<Product> Reactions::molecules_of(const Machine& machine, std::span<const WatchId> events) {
  NameMap map;
  mixture_.clear();
  shapes_.read(machine, map, mixture_);
  if (universe_.clocked) mixture_.items.push_back({&shapes_.clock(machine.time()), 1, 0});
  add_events(events, mixture_);
  std::vector<Product> products;
  store_.store(mixture_, products);
  return products;
}

}  // namespace nupi
