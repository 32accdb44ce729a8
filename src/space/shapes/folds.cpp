#include "space/shapes/folds.hpp"

namespace nupi {

void Folds::fold(Particles& particles) {
  if (!shapes_.has_met_bud()) return;
  buds_.clear();
  bool has_heads = false;
  for (std::uint32_t i = 0; i < particles.items.size(); ++i) {
    const Shape& shape = *particles.items[i].shape;
    if (shape.gate == kNone || particles.items[i].copies != 1) continue;
    has_heads |= shape.header.holes > 1;
    if (shape.header.holes == 1) buds_.push_back(i);
  }
  if (buds_.empty() || !has_heads) return;

  const std::size_t before = particles.items.size();
  ready_.assign(before, 0);
  holders_.assign(particles.name_count, {});
  for (std::uint32_t i = 0; i < before; ++i) {
    if (particles.items[i].copies == 0) continue;
    for (const std::uint32_t name : particles.names_of(particles.items[i])) {
      holders_[name].count += particles.items[i].copies;
      holders_[name].indexes ^= i;
    }
  }
  while (!buds_.empty()) {
    const Particle bud = particles.items[buds_.back()];
    const std::uint32_t name = particles.names[bud.first];
    const std::uint32_t head = holders_[name].indexes ^ buds_.back();
    buds_.pop_back();
    if (holders_[name].count != 2) continue;
    const Shape& shape = *particles.items[head].shape;
    if (shape.gate == kNone || particles.names_of(particles.items[head])[shape.gate] == name) continue;
    // A fold is garbage as a whole or not at all.
    if (bud.shape->rooted && !shape.rooted) continue;
    if (++ready_[head] == shape.header.holes - 1) buds_.push_back(fold_into(particles, head));
  }
  if (particles.items.size() > before) particles.merge_twins();
}

// Returns the index of the fold.
std::uint32_t Folds::fold_into(Particles& particles, std::uint32_t head) {
  const Shape& shape = *particles.items[head].shape;
  const auto names = particles.names_of(particles.items[head]);
  const std::uint32_t gate = names[shape.gate];
  particles.items[head].copies = 0;
  parts_.assign(1, &shape);
  for (const std::uint32_t name : names) {
    if (name == gate) continue;
    Particle& bud = particles.items[holders_[name].indexes ^ head];
    bud.copies = 0;
    parts_.push_back(bud.shape);
  }
  const auto index = static_cast<std::uint32_t>(particles.items.size());
  holders_[gate].indexes ^= head ^ index;
  particles.names.push_back(gate);
  particles.add(shapes_.fold(parts_), 1);
  return index;
}

std::uint32_t unfold(Shapes& shapes, Particles& particles, std::uint32_t particle) {
  const std::vector<ShapeId>& parts = particles.items[particle].shape->parts;
  if (parts.empty()) return particle;
  --particles.items[particle].copies;
  const std::uint32_t gate = particles.names[particles.items[particle].first];
  const Shape& head = shapes[parts[0]];
  std::uint32_t next_name = particles.name_count;
  for (const ShapeId bud : std::span(parts).subspan(1)) {
    particles.names.push_back(particles.name_count++);
    particles.add(shapes[bud], 1);
  }
  for (std::uint32_t hole = 0; hole < head.header.holes; ++hole)
    particles.names.push_back(hole == head.gate ? gate : next_name++);
  particles.add(head, 1);
  return static_cast<std::uint32_t>(particles.items.size() - 1);
}

Meeting unfold(Shapes& shapes, Particles& particles, Meeting offer) {
  const auto index = offer.offer - particles.items[offer.particle].shape->offers.data();
  const std::uint32_t head = unfold(shapes, particles, offer.particle);
  return {head, particles.items[head].shape->offers.data() + index};
}

void unfold_all(Shapes& shapes, Particles& particles) {
  for (std::uint32_t i = 0; i < particles.items.size(); ++i) {
    while (!particles.items[i].shape->parts.empty() && particles.items[i].copies > 0)
      unfold(shapes, particles, i);
  }
  std::erase_if(particles.items, [](const Particle& particle) { return particle.copies == 0; });
  particles.wiring = kNone;
  particles.wired = 0;
}

}  // namespace nupi
