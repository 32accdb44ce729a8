// Waiting processes as the search handles them.
#pragma once

#include "space/shape_code.hpp"

namespace nupi {

enum Speed : std::uint8_t { Instant, Rated };

struct Outcome;

// An input or output that needs a partner.
struct ShapeOffer {
  std::uint32_t channel = 0;         // In Universe::channels.
  std::vector<std::uint32_t> holes;  // The shape's holes that fill the channel's. None if it is public.
  Side side = Senders;
  Speed speed = Instant;
  bool stopped = false;       // Its rate is 0.
  bool in_sequence = false;   // On the left of a `;`. It is worked out only for a waiting match.
  std::uint32_t process = 0;  // Among the shape's.
  std::uint32_t branch = 0;
  SiteId site = 0;
};

// What one thread has worked out about a shape.
struct Shape {
  ShapeId id = 0;
  ShapeHeader header;
  bool at_rest = true;
  bool rooted = true;                 // It is never garbage, whatever else there is.
  std::array<bool, 2> steps_alone{};  // By Speed.
  std::optional<Time> first_timer;
  std::vector<ShapeOffer> offers;
  std::vector<Tally> tallies;
  mutable std::array<std::optional<std::vector<Outcome>>, 2> outcomes;  // By Speed, once asked for.
};

struct Particle {
  const Shape* shape = nullptr;
  std::uint32_t copies = 1;
  std::uint32_t first = 0;  // In Particles::names.
};

// Particles whose private names are numbered from 0. No two have the same shape and names.
struct Particles {
  std::vector<Particle> items;
  std::vector<std::uint32_t> names;
  std::uint32_t name_count = 0;

  [[nodiscard]] std::span<const std::uint32_t> names_of(const Particle& particle) const {
    return {names.data() + particle.first, particle.shape->header.holes};
  }
  // Adds other particles, and keeps their names apart from these.
  void append(const Particles& more) {
    const auto first = static_cast<std::uint32_t>(names.size());
    for (const Particle& particle : more.items)
      items.push_back({particle.shape, particle.copies, particle.first + first});
    for (const std::uint32_t name : more.names) names.push_back(name + name_count);
    name_count += more.name_count;
  }
  // Each copy of a molecule has private names of its own.
  void append_copies(const Particles& molecule, std::uint32_t copies) {
    for (std::uint32_t i = molecule.name_count > 0 ? copies : 1; i > 0; --i) append(molecule);
    if (molecule.name_count == 0) items.back().copies *= copies;
  }
  void clear() {
    items.clear();
    names.clear();
    name_count = 0;
  }
};

// The first parts in which two compared values differed, of which one is a hole. For a list that was sorted,
// `right` is empty.
struct Comparison {
  Address at = 0;
  Words left;
  Words right;
};

// What a step leaves in place of the particles that took it. Its first names are theirs, and the rest are
// new.
struct Outcome {
  LabelId label = kSilentLabel;
  std::vector<WatchId> events;  // In order.
  Particles made;
  // With an environment: the values that were sent, and the comparisons of private names.
  Words message;
  std::vector<Comparison> comparisons;
};

}  // namespace nupi
