#include "space/shapes/particles.hpp"

namespace nupi {
namespace {

void add_copies(Particle& particle, std::uint32_t copies) {
  if (std::uint64_t{particle.copies} + copies > INT32_MAX) throw std::bad_alloc();
  particle.copies += copies;
}

}  // namespace

void Particles::merge_last(std::initializer_list<std::uint32_t> vacated) {
  const Particle added = items.back();
  const auto has_its_names = [&](const Particle& other) {
    return std::ranges::equal(names_of(other), names_of(added), [](auto a, auto b) { return a == b; });
  };
  // The first name rules most out, and without a branch of its own.
  const std::uint32_t* const all_names = names.data();
  const bool named = added.shape->header.holes > 0;
  const auto is_twin = [&](const Particle& other) {
    const bool alike = !named || all_names[other.first] == all_names[added.first];
    return (int{alike} & int{other.shape == added.shape}) != 0 && other.copies > 0 && has_its_names(other);
  };
  Particle* home = std::find_if(items.data(), &items.back(), is_twin);
  for (const std::uint32_t place : vacated) {
    if (home == &items.back() && items[place].copies == 0 && has_its_names(items[place]))
      home = &items[place];
  }
  if (home == &items.back()) return;
  home->shape = added.shape;
  add_copies(*home, added.copies);
  names.resize(added.first);
  items.pop_back();
}

void Particles::merge_twins() {
  if (items.size() < 2) return;
  thread_local std::vector<std::uint32_t> slots;
  const std::size_t mask = std::bit_ceil(2 * items.size()) - 1;
  slots.assign(mask + 1, kNone);
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    Particle& particle = items[i];
    if (particle.copies == 0) continue;
    const auto is_twin = [&](const Particle& other) {
      return other.shape == particle.shape && std::ranges::equal(names_of(other), names_of(particle));
    };
    std::size_t at = scramble(WordsHash()(names_of(particle)) + particle.shape->id) & mask;
    while (slots[at] != kNone && !is_twin(items[slots[at]])) at = (at + 1) & mask;
    if (slots[at] == kNone) {
      slots[at] = i;
    } else {
      add_copies(items[slots[at]], std::exchange(particle.copies, 0));
    }
  }
}

void Particles::append(const Particles& more) {
  if (items.empty() && names.empty() && name_count == 0) {
    *this = more;
    return;
  }
  const auto first = static_cast<std::uint32_t>(names.size());
  for (const Particle& particle : more.items)
    items.push_back({particle.shape, particle.copies, particle.first + first});
  for (const std::uint32_t name : more.names) names.push_back(name + name_count);
  name_count += more.name_count;
}

void Particles::append_copies(const Particles& molecule, std::uint32_t copies) {
  for (std::uint32_t i = molecule.name_count > 0 ? copies : 1; i > 0; --i) append(molecule);
  if (molecule.name_count == 0) items.back().copies *= copies;
}

}  // namespace nupi
