#include "space/shapes/sweeper.hpp"

namespace nupi {

void Sweeper::sweep(Particles& particles) {
  find_garbage(particles);
  const std::size_t before = particles.items.size();
  for (const std::uint32_t index : doubtful_) {
    Particle& garbage = particles.items[index];
    garbage.copies = 0;
    if (!garbage.shape->header.in_sequence) continue;
    particles.names.push_back(particles.names[garbage.first]);
    particles.add(shapes_.tombstone(), 1);
  }
  if (particles.items.size() == before) return;
  particles.merge_twins();
  for (Particle& particle : particles.items) {
    if (particle.shape->header.kind == ShapeKind::Tombstone) particle.copies = std::min(particle.copies, 1U);
  }
}

std::optional<std::uint32_t> Sweeper::names_kept_by(const Particles& particles) {
  find_garbage(particles);
  if (!doubtful_.empty()) return std::nullopt;
  first_waiter_.assign(particles.name_count, kNone);
  for (const std::uint32_t name : particles.names) first_waiter_[name] = kHeld;
  return static_cast<std::uint32_t>(std::ranges::find(first_waiter_, kNone) - first_waiter_.begin());
}

// Those that are still doubtful afterwards are garbage.
void Sweeper::find_garbage(const Particles& particles) {
  const auto size = static_cast<std::uint32_t>(particles.items.size());
  doubtful_.clear();
  for (std::uint32_t i = 0; i < size; ++i) {
    if (!particles.items[i].shape->rooted && particles.items[i].copies > 0) doubtful_.push_back(i);
  }
  if (doubtful_.empty()) return;
  kept_.assign(size, 0);
  first_waiter_.assign(particles.name_count, kNone);
  waiters_.clear();
  for (const Particle& particle : particles.items) {
    if (!particle.shape->rooted || particle.copies == 0) continue;
    for (const std::uint32_t name : particles.names_of(particle)) first_waiter_[name] = kHeld;
  }
  for (const std::uint32_t index : doubtful_) {
    for (const ShapeOffer& offer : particles.items[index].shape->offers)
      keep_or_wait(particles, {index, &offer});
  }
  keep_reachable(particles);
  if (doubtful_.empty()) return;
  keep_those_that_step(particles);
  keep_reachable(particles);
}

void Sweeper::keep(const Particles& particles, std::uint32_t particle) {
  kept_[particle] = 1;
  for (const std::uint32_t name : particles.names_of(particles.items[particle])) {
    if (const std::uint32_t first = std::exchange(first_waiter_[name], kHeld); first < kHeld)
      woken_.push_back(first);
  }
}

void Sweeper::keep_or_wait(const Particles& particles, Meeting offer) {
  if (kept_[offer.particle] != 0) return;
  for (const std::uint32_t hole : offer.offer->holes) {
    std::uint32_t& first = first_waiter_[particles.names[particles.items[offer.particle].first + hole]];
    if (first == kHeld) continue;
    waiters_.push_back({offer, std::exchange(first, static_cast<std::uint32_t>(waiters_.size()))});
    return;
  }
  keep(particles, offer.particle);
}

// Keeps those that offer on a channel made of held names.
void Sweeper::keep_reachable(const Particles& particles) {
  while (!woken_.empty()) {
    std::uint32_t at = woken_.back();
    for (woken_.pop_back(); at != kNone; at = waiters_[at].next) keep_or_wait(particles, waiters_[at].offer);
  }
  std::erase_if(doubtful_, [&](std::uint32_t index) { return kept_[index] != 0; });
}

// A partner that was kept would have made it reachable, so only the doubtful need to be tried.
void Sweeper::keep_those_that_step(const Particles& particles) {
  const auto key = [&](Meeting offer) { return particles.channel_key(offer); };
  inputs_.clear();
  for (const std::uint32_t index : doubtful_) {
    for (const ShapeOffer& offer : particles.items[index].shape->offers) {
      if (offer.side == Receivers) inputs_.push_back({index, &offer});
    }
  }
  std::ranges::sort(inputs_, {}, key);
  for (const std::uint32_t index : doubtful_) {
    for (const ShapeOffer& offer : particles.items[index].shape->offers) {
      if (offer.side != Senders || offer.stopped || kept_[index] != 0) continue;
      const Meeting output{index, &offer};
      if (std::ranges::any_of(std::ranges::equal_range(inputs_, key(output), {}, key),
                              [&](Meeting input) { return particles.can_meet(output, input); })) {
        keep(particles, index);
      }
    }
  }
}

}  // namespace nupi
