#include "space/molecules/loose_parts.hpp"

#include <numeric>

#include "space/shapes/shape_words.hpp"

namespace nupi {
namespace {

bool is_loose(const Particle& particle) { return particle.shape->header.loose && particle.copies > 0; }

}  // namespace

const Particles* LooseParts::take_apart(Particles& particles) {
  if (std::ranges::none_of(particles.items, is_loose)) return nullptr;
  // Those that differ only in the order of their parts must first become copies of one.
  ranks_.resize(particles.name_count);
  std::iota(ranks_.begin(), ranks_.end(), 0);
  sort_by_ranks(particles);
  apart_ = particles;
  for (std::size_t i = 0; i < particles.items.size(); ++i) {
    if (!is_loose(particles.items[i])) continue;
    apart_.items[i].copies = 0;
    add_nodes(particles, particles.items[i]);
  }
  return &apart_;
}

void LooseParts::sort(Particles& particles, std::span<const std::uint32_t> order) {
  ranks_.assign(apart_.name_count, kNone);
  std::uint32_t count = 0;
  for (const std::uint32_t member : order) {
    for (const std::uint32_t name : apart_.names_of(apart_.items[member])) {
      if (ranks_[name] == kNone) ranks_[name] = count++;
    }
  }
  sort_by_ranks(particles);
}

void LooseParts::read_tree(const Particles& particles, const Particle& particle) {
  code_.read(universe_, particle.shape->id);
  code_.fill_holes(particles.names_of(particle));
  nodes_.clear();
  std::vector<std::uint32_t> parents{kNone};  // Of the nodes that are yet to come.
  for (std::uint32_t at = 0; !parents.empty();) {
    const std::uint32_t first = at;
    const ShapeNode node = ShapeNode::from(code_.body[at]);
    const bool whole = node.kind == ScopeKind::Replication;
    for (std::size_t left = 1; left > 0; --left) {
      if (whole) left += ShapeNode::from(code_.body[at]).parts;
      at = code_.end_of_node(*universe_.program, at);
    }
    nodes_.push_back({{first, at - first}, parents.back()});
    parents.pop_back();
    if (!whole) parents.insert(parents.end(), node.parts, static_cast<std::uint32_t>(nodes_.size() - 1));
  }
}

// Each node gets a name, which its parts hold too.
void LooseParts::add_nodes(const Particles& particles, const Particle& particle) {
  read_tree(particles, particle);
  const std::uint32_t first_name = apart_.name_count;
  apart_.name_count += static_cast<std::uint32_t>(nodes_.size());
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
    const auto [words, parent] = nodes_[i];
    const FlatValue body = FlatValue(code_.body).subspan(words.first, words.size);
    ShapeCode code{{ShapeKind::Node}, code_.rates, {body.begin(), body.end()}};
    std::vector<std::uint32_t> names{first_name + i};
    if (parent != kNone) names.push_back(first_name + parent);
    if (parent == kNone && code_.header.in_sequence) names.push_back(particles.names[particle.first]);
    code.header.in_sequence = parent == kNone && code_.header.in_sequence;
    shapes_.add_filled(code, std::move(names), parent == kNone ? particle.copies : 1, apart_);
  }
}

void LooseParts::sort_by_ranks(Particles& particles) {
  for (std::size_t i = 0, count = particles.items.size(); i < count; ++i) {
    const Particle particle = particles.items[i];
    if (!is_loose(particle)) continue;
    read_tree(particles, particle);
    Words body = sorted_body();
    if (body == code_.body) continue;
    code_.body = std::move(body);
    particles.items[i].copies = 0;
    std::vector<std::uint32_t> names;
    if (code_.header.in_sequence) names.push_back(particles.names[particle.first]);
    shapes_.add_filled(code_, std::move(names), particle.copies, particles);
  }
  particles.merge_twins();
}

Words LooseParts::sorted_body() {
  // A subtree, with ranks in its holes and with names.
  using Written = std::pair<Words, Words>;
  std::vector<std::vector<Written>> parts(nodes_.size());
  for (std::size_t i = nodes_.size() - 1;; --i) {
    const FlatValue own = FlatValue(code_.body).subspan(nodes_[i].words.first, nodes_[i].words.size);
    Written whole{{own.begin(), own.end()}, {own.begin(), own.end()}};
    renumber_holes(whole.first, [&](std::uint32_t name) { return ranks_[name]; });
    std::ranges::sort(parts[i]);
    for (const auto& [ranked, named] : std::exchange(parts[i], {})) {
      whole.first.insert(whole.first.end(), ranked.begin(), ranked.end());
      whole.second.insert(whole.second.end(), named.begin(), named.end());
    }
    if (i == 0) return std::move(whole.second);
    parts[nodes_[i].parent].push_back(std::move(whole));
  }
}

}  // namespace nupi
