#include "space/shapes/shape_code.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstring>

#include "space/shapes/shape_words.hpp"

namespace nupi {

ShapeId ShapeCode::intern(Universe& universe) const {
  thread_local Words words;
  words.assign(1, Word{header.holes} | Word{rates.size()} << 32U | static_cast<Word>(header.loose) << 59U |
                      static_cast<Word>(header.kind) << 60U | static_cast<Word>(header.in_sequence) << 63U);
  if (universe.clocked) write_time(words, header.time);
  for (const auto& [hole, rate] : rates) words.insert(words.end(), {Word{hole}, std::bit_cast<Word>(rate)});
  words.insert(words.end(), body.begin(), body.end());
  return universe.shapes.intern(words);
}

void ShapeCode::read(const Universe& universe, ShapeId id, std::optional<Slice> part) {
  Interner::Bytes bytes = universe.shapes[id];
  const auto take = [&](std::size_t words) {
    body.resize(words);
    if (words > 0) std::memcpy(body.data(), bytes.data(), words * sizeof(Word));
    bytes = bytes.subspan(words * sizeof(Word));
    return static_cast<const Word*>(body.data());
  };
  const Word first = *take(1);
  header = {static_cast<ShapeKind>(first >> 60U & 7U), first >> 63U != 0, static_cast<std::uint32_t>(first)};
  header.loose = (first >> 59U & 1U) != 0;
  if (universe.clocked) {
    const Word* time = take(2);
    header.time = read_time(time);
  }
  rates.resize(first >> 32U & 0x7FFFFFFU);
  for (auto& [hole, rate] : rates) {
    hole = static_cast<std::uint32_t>(*take(1));
    rate = std::bit_cast<double>(*take(1));
  }
  if (part) bytes = bytes.subspan(part->first * sizeof(Word), part->size * sizeof(Word));
  take(bytes.size() / sizeof(Word));
}

std::vector<Slice> ShapeCode::alternatives(const Program& program) const {
  if (header.kind != ShapeKind::Waiting || ShapeNode::from(body[0]).kind != ScopeKind::Choice) return {};
  std::vector<Slice> found;
  for (std::uint32_t at = 1; at < body.size();) {
    if (ShapeNode::from(body[at]).kind != ScopeKind::Unused) return {};
    const std::uint32_t first = std::exchange(at, end_of_node(program, at));
    found.push_back({first, at - first});
  }
  return found;
}

std::uint32_t ShapeCode::end_of_node(const Program& program, std::uint32_t at) const {
  const ShapeNode node = ShapeNode::from(body[at++]);
  if (node.site == kNone) return at;
  const auto length = [&] {
    return static_cast<std::uint32_t>(first_value(FlatValue(body).subspan(at)).size());
  };
  const Site& site = program.sites[node.site];
  for (std::uint32_t i = 0; i < site.variables.size; ++i) at += length();
  if (node.has_clock) ++at;
  for (std::uint32_t i = 0; i < site.branches.size; ++i) at += body[at] == kTimerWord ? 3 : length();
  return at;
}

void ShapeCode::fill_holes(std::span<const std::uint32_t> names) {
  renumber_holes(body, [&](std::uint32_t hole) { return names[hole]; });
  for (auto& [hole, rate] : rates) hole = names[hole];
}

void ShapeCode::open_holes(std::vector<std::uint32_t>& names) {
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> holes;
  renumber_holes(body, [&](std::uint32_t name) {
    const auto [entry, is_new] = holes.try_emplace(name, static_cast<std::uint32_t>(names.size()));
    if (is_new) names.push_back(name);
    return entry->second;
  });
  std::erase_if(rates, [&](const auto& entry) { return !holes.contains(entry.first); });
  for (auto& [hole, rate] : rates) hole = holes.at(hole);
  std::ranges::sort(rates);
  header.holes = static_cast<std::uint32_t>(names.size());
}

SiteId first_site(const ShapeCode& code, const Word** variables) {
  const Word* next = code.body.data();
  while (ShapeNode::from(*next).site == kNone) ++next;
  if (variables != nullptr) *variables = next + 1;
  return ShapeNode::from(*next).site;
}

}  // namespace nupi
