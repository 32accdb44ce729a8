#include "space/shape_code.hpp"

#include <cstring>

#include "space/shape_words.hpp"

namespace nupi {

ShapeId ShapeCode::intern(Universe& universe) const {
  thread_local Words words;
  words.assign(1, Word{header.holes} | Word{rates.size()} << 32U | static_cast<Word>(header.kind) << 60U |
                      static_cast<Word>(header.in_sequence) << 63U);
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
  if (universe.clocked) {
    const Word* time = take(2);
    header.time = read_time(time);
  }
  rates.resize(first >> 32U & 0xFFFFFFFU);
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
    const std::uint32_t first = at;
    const ShapeNode node = ShapeNode::from(body[at++]);
    if (node.kind != ScopeKind::Unused) return {};
    const Site& site = program.sites[node.site];
    for (std::uint32_t i = 0; i < site.variables.size + site.branches.size; ++i) {
      const bool is_timer = i >= site.variables.size && body[at] == kTimerWord;
      at += is_timer ? 3 : static_cast<std::uint32_t>(first_value(FlatValue(body).subspan(at)).size());
    }
    found.push_back({first, at - first});
  }
  return found;
}

SiteId first_site(const ShapeCode& code, const Word** variables) {
  const Word* next = code.body.data();
  while (ShapeNode::from(*next).site == kNone) ++next;
  if (variables != nullptr) *variables = next + 1;
  return ShapeNode::from(*next).site;
}

}  // namespace nupi
