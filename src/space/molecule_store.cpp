#include "space/molecule_store.hpp"

#include <numeric>

namespace nupi {

void add_particle(Particles& particles, const Shape& shape, std::uint32_t copies) {
  const Particle added{&shape, copies,
                       static_cast<std::uint32_t>(particles.names.size() - shape.header.holes)};
  for (Particle& known : particles.items) {
    if (known.shape != &shape || !std::ranges::equal(particles.names_of(known), particles.names_of(added)))
      continue;
    if (__builtin_add_overflow(known.copies, copies, &known.copies) || known.copies > INT32_MAX)
      throw std::bad_alloc();
    particles.names.resize(added.first);
    return;
  }
  particles.items.push_back(added);
}

bool on_one_channel(const Particles& particles, const Particle& a, const ShapeOffer& first, const Particle& b,
                    const ShapeOffer& second) {
  return first.channel == second.channel &&
         std::ranges::equal(first.holes, second.holes, [&](std::uint32_t i, std::uint32_t j) {
           return particles.names[a.first + i] == particles.names[b.first + j];
         });
}

void MoleculeStore::store(Particles& particles, std::vector<Product>& products) {
  remove_garbage(particles);
  const auto size = static_cast<std::uint32_t>(particles.items.size());
  if (size == 0) return;

  partition_.reset(size);
  numbers_.assign(particles.name_count, kNone);
  std::uint32_t molecules = size;
  for (std::uint32_t i = 0; i < size; ++i) {
    for (const std::uint32_t name : particles.names_of(particles.items[i])) {
      if (numbers_[name] == kNone) {
        numbers_[name] = i;
      } else if (partition_.unite(i, numbers_[name])) {
        --molecules;
      }
    }
  }
  members_.resize(size);
  if (molecules == 1) {
    std::iota(members_.begin(), members_.end(), 0);
    products.push_back(intern(particles, members_));
    return;
  }
  grouped_.clear();
  for (std::uint32_t i = 0; i < size; ++i) grouped_.push_back(std::uint64_t{partition_.find(i)} << 32U | i);
  std::ranges::sort(grouped_);
  for (std::size_t i = 0, first = 0; i < size; ++i) {
    members_[i] = static_cast<std::uint32_t>(grouped_[i]);
    if (i + 1 < size && grouped_[i + 1] >> 32U == grouped_[i] >> 32U) continue;
    products.push_back(intern(particles, std::span(members_).subspan(first, i + 1 - first)));
    first = i + 1;
  }
}

// A molecule is stored as its symmetry flag, then each particle's shape, copies and names.
MoleculeStore::Product MoleculeStore::intern(const Particles& particles, Canonicaliser::Members members) {
  const bool symmetric = canonicaliser_.arrange(particles, members);
  std::size_t numbers = 1;
  for (const std::uint32_t member : members) {
    numbers += 2 + particles.items[member].shape->header.holes;
    for (const std::uint32_t name : particles.names_of(particles.items[member])) numbers_[name] = kNone;
  }
  bytes_.resize(std::max(bytes_.size(), numbers * kLongestVarint));

  // Equal particles with no names are as many molecules.
  const Particle& first = particles.items[members[0]];
  const std::uint32_t molecules = first.shape->header.holes == 0 ? first.copies : 1;
  std::byte* out = write_varint(bytes_.data(), symmetric ? 1 : 0);
  std::uint32_t names = 0;
  for (const std::uint32_t member : members) {
    const Particle& particle = particles.items[member];
    const bool several = particle.copies > molecules;
    out = write_varint(out, particle.shape->id << 1U | (several ? 1U : 0U));
    if (several) out = write_varint(out, particle.copies);
    for (const std::uint32_t name : particles.names_of(particle)) {
      if (numbers_[name] == kNone) numbers_[name] = names++;
      out = write_varint(out, numbers_[name]);
    }
  }
  return {universe_.molecules.intern(Interner::Bytes(bytes_.data(), out)), molecules};
}

bool MoleculeStore::read(MoleculeId id, Particles& particles) {
  const Interner::Bytes bytes = universe_.molecules[id];
  const std::byte* in = bytes.data();
  const bool symmetric = read_varint(in) != 0;
  particles.clear();
  while (in != bytes.data() + bytes.size()) {
    const std::uint32_t head = read_varint(in);
    const Shape& shape = shapes_[head >> 1U];
    particles.items.push_back(
        {&shape, (head & 1U) != 0 ? read_varint(in) : 1, static_cast<std::uint32_t>(particles.names.size())});
    for (std::uint32_t hole = 0; hole < shape.header.holes; ++hole) {
      particles.names.push_back(read_varint(in));
      particles.name_count = std::max(particles.name_count, particles.names.back() + 1);
    }
  }
  return symmetric;
}

std::vector<std::uint32_t> MoleculeStore::orbits(const Particles& molecule) {
  members_.resize(molecule.items.size());
  std::iota(members_.begin(), members_.end(), 0);
  canonicaliser_.arrange(molecule, members_);
  return canonicaliser_.orbits();
}

void MoleculeStore::remove_garbage(Particles& particles) {
  std::erase_if(particles.items, [](const Particle& particle) { return particle.copies == 0; });
  doubtful_.clear();
  for (std::uint32_t i = 0; i < particles.items.size(); ++i) {
    if (!particles.items[i].shape->rooted) doubtful_.push_back(i);
  }
  if (doubtful_.empty()) return;
  held_.assign(particles.name_count, 0);
  for (const Particle& particle : particles.items) {
    if (!particle.shape->rooted) continue;
    for (const std::uint32_t name : particles.names_of(particle)) held_[name] = 1;
  }
  while (!doubtful_.empty() && (keep_reachable(particles) || keep_one_that_steps(particles))) {
  }
  if (doubtful_.empty()) return;

  const Shape& tombstone = shapes_.tombstone();
  for (const std::uint32_t index : doubtful_) {
    const Particle garbage = std::exchange(particles.items[index],
                                           {particles.items[index].shape, 0, particles.items[index].first});
    if (!garbage.shape->header.in_sequence) continue;
    particles.names.push_back(particles.names_of(garbage)[0]);
    add_particle(particles, tombstone, 1);
  }
  for (Particle& particle : particles.items) {
    if (particle.shape == &tombstone) particle.copies = 1;
  }
  std::erase_if(particles.items, [](const Particle& particle) { return particle.copies == 0; });
}

void MoleculeStore::keep(const Particles& particles, std::size_t doubtful) {
  for (const std::uint32_t name : particles.names_of(particles.items[doubtful_[doubtful]])) held_[name] = 1;
  doubtful_[doubtful] = doubtful_.back();
  doubtful_.pop_back();
}

// Keeps those that offer on a channel made of held names. Returns whether there were any.
bool MoleculeStore::keep_reachable(const Particles& particles) {
  const std::size_t before = doubtful_.size();
  // Back and forth, so that a chain is followed in two passes whichever way it runs.
  std::ranges::reverse(doubtful_);
  for (std::size_t i = doubtful_.size(); i-- > 0;) {
    const Particle& particle = particles.items[doubtful_[i]];
    const auto is_held = [&](std::uint32_t hole) {
      return held_[particles.names[particle.first + hole]] != 0;
    };
    if (std::ranges::any_of(particle.shape->offers, [&](const ShapeOffer& offer) {
          return std::ranges::all_of(offer.holes, is_held);
        })) {
      keep(particles, i);
    }
  }
  return doubtful_.size() < before;
}

// A partner that was kept would have made it reachable, so only the doubtful need to be tried.
bool MoleculeStore::keep_one_that_steps(const Particles& particles) {
  for (std::size_t i = 0; i < doubtful_.size(); ++i) {
    const Particle& sender = particles.items[doubtful_[i]];
    for (const ShapeOffer& output : sender.shape->offers) {
      if (output.side != Senders || output.stopped) continue;
      const auto receives = [&](std::uint32_t index) {
        const Particle& receiver = particles.items[index];
        return (&receiver != &sender || sender.copies > 1) &&
               std::ranges::any_of(receiver.shape->offers, [&](const ShapeOffer& input) {
                 return input.side == Receivers && on_one_channel(particles, sender, output, receiver, input);
               });
      };
      if (std::ranges::any_of(doubtful_, receives)) {
        keep(particles, i);
        return true;
      }
    }
  }
  return false;
}

}  // namespace nupi
