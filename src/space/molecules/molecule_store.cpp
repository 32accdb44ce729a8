#include "space/molecules/molecule_store.hpp"

namespace nupi {

void MoleculeStore::store(Particles& particles, std::vector<Product>& products, bool may_have_garbage) {
  drafts_.all.clear();
  draft(particles, drafts_, may_have_garbage);
  commit(drafts_, products);
}

void MoleculeStore::commit(const Drafts& drafts, std::vector<Product>& products) {
  keys_.clear();
  std::size_t start = 0;
  for (const Drafts::Draft& one : drafts.all) {
    keys_.emplace_back(drafts.bytes.data() + start, one.end - start);
    start = one.end;
  }
  universe_.molecules.intern_all(keys_, numbers_);
  for (std::size_t i = 0; i < numbers_.size(); ++i) products.push_back({numbers_[i], drafts.all[i].copies});
}

void MoleculeStore::draft(Particles& particles, Drafts& drafts, bool may_have_garbage) {
  if (may_have_garbage) sweeper_.sweep(particles);
  folds_.fold(particles);
  if (const Particles* apart = shapes_.has_met_loose() ? loose_parts_.take_apart(particles) : nullptr) {
    Drafts unwanted;
    write_all(*apart, unwanted);
    loose_parts_.sort(particles, order());
  }
  write_all(particles, drafts);
}

void MoleculeStore::write_all(const Particles& particles, Drafts& drafts) {
  const Layout layout = wirings_.layout_of(particles);
  members_.assign(layout.order.begin(), layout.order.end());
  Canonicaliser::Members rest = members_;
  for (const Layout::Part& part : layout.parts) {
    write(particles, part, rest.first(part.size), drafts);
    rest = rest.subspan(part.size);
  }
}

void MoleculeStore::take_seats(const Particles& particles, std::span<const std::uint32_t> members) {
  seats_.resize(members.size());
  std::ranges::transform(members, seats_.begin(), [&](std::uint32_t member) {
    return Seat{particles.items[member].content(), member};
  });
}

// A molecule is stored as its wiring, with a flag for symmetry, and then each particle's shape and copies.
void MoleculeStore::write(const Particles& particles, Layout::Part part, Canonicaliser::Members members,
                          Drafts& drafts) {
  bool symmetric = part.symmetries != nullptr;
  if (part.wiring == kNone) {
    symmetric = canonicaliser_.arrange(particles, members);
    part.wiring = wirings_.intern(particles, members);
  }
  take_seats(particles, members);
  if (part.symmetries != nullptr) seater_.settle(*part.symmetries, seats_);

  // Equal particles with no names are as many molecules.
  const Particle& first = particles.items[members[0]];
  const std::uint32_t molecules = first.shape->header.holes == 0 ? first.copies : 1;
  const std::size_t start = drafts.all.empty() ? 0 : drafts.all.back().end;
  drafts.bytes.resize(std::max(drafts.bytes.size(), start + (1 + 2 * members.size()) * kLongestVarint));
  std::byte* out = write_varint(drafts.bytes.data() + start, part.wiring << 1U | (symmetric ? 1U : 0U));
  std::uint32_t* member = members.data();
  for (const auto [content, particle] : seats_) {
    *member++ = particle;
    const auto copies = static_cast<std::uint32_t>(content);
    out = write_varint(out, static_cast<ShapeId>(content >> 32U) << 1U | (copies > molecules ? 1U : 0U));
    if (copies > molecules) out = write_varint(out, copies);
  }
  drafts.all.push_back({static_cast<std::size_t>(out - drafts.bytes.data()), molecules, part.size});
}

bool MoleculeStore::read(MoleculeId id, Particles& particles) {
  const std::byte* in = universe_.molecules[id].data();
  const std::uint32_t wiring = read_varint(in);
  wirings_.read(wiring >> 1U, particles);
  particles.items.resize(particles.wired);
  std::uint32_t first = 0;
  for (Particle& particle : particles.items) {
    const std::uint32_t head = read_varint(in);
    particle = {&shapes_[head >> 1U], (head & 1U) != 0 ? read_varint(in) : 1, first};
    first += particle.shape->header.holes;
  }
  return (wiring & 1U) != 0;
}

std::vector<std::uint32_t> MoleculeStore::orbits(const Particles& molecule) {
  const Layout layout = wirings_.layout_of(molecule);
  if (layout.parts[0].symmetries == nullptr) {
    members_.assign(layout.order.begin(), layout.order.end());
    canonicaliser_.arrange(molecule, members_);
    return canonicaliser_.orbits();
  }
  take_seats(molecule, layout.order);
  orbits_.reset(molecule.items.size());
  seater_.settle(*layout.parts[0].symmetries, seats_, &orbits_);
  for (std::uint32_t i = 0; i < molecule.items.size(); ++i) {
    if (orbits_.find(i) != i) return orbits_.leaders();
  }
  return {};
}

}  // namespace nupi
