#include "space/shape_code.hpp"

#include <cstring>
#include <ranges>
#include <unordered_map>

namespace nupi {
namespace {

// A body is a tree in prefix order. Each node is followed by its variables, and a process by its subjects.
struct Node {
  SiteId site = kNone;
  std::uint32_t parts = 0;
  ScopeKind kind = ScopeKind::Unused;  // Unused for a process.
  bool has_clock = false;              // Scope::clock follows the variables.

  [[nodiscard]] Word word() const {
    return Word{site} | Word{parts} << 32U | static_cast<Word>(kind) << 60U |
           static_cast<Word>(has_clock) << 63U;
  }
  static Node from(Word word) {
    return {static_cast<SiteId>(word), static_cast<std::uint32_t>(word >> 32U) & 0xFFFFFFFU,
            static_cast<ScopeKind>(word >> 60U & 7U), word >> 63U != 0};
  }
};

// In place of a channel. The time left follows.
constexpr Word kTimerWord = 0;

void write_time(Words& words, Time time) {
  words.insert(words.end(), {static_cast<Word>(time.units), static_cast<Word>(time.parts)});
}

Time read_time(const Word*& next) {
  next += 2;
  return {static_cast<std::int64_t>(next[-2]), static_cast<std::int64_t>(next[-1])};
}

class Encoder {
 public:
  Encoder(const Machine& machine, NameMap& map, ShapeCode& code, std::vector<std::uint32_t>& names)
      : machine_(machine),
        soup_(machine.soup()),
        map_(map),
        code_(code),
        names_(names),
        first_(names.size()) {}

  void settled(Part part) {
    const ScopeId home = part.is_scope ? soup_.scopes[part.id].parent : soup_.frames.scope(part.id);
    code_.header.in_sequence = home != kTopScope;
    if (home != kTopScope) hole_for(map_.number_of_sequence(home));
    if (part.is_scope && !soup_.scopes[part.id].tentative) {
      code_.header.kind = ShapeKind::Sequel;
      hole_for(map_.number_of_sequence(part.id));
      node(part);
    } else {
      tree(part);
    }
    code_.header.holes = static_cast<std::uint32_t>(names_.size() - first_);
  }

 private:
  // The table is never cleared: an entry counts only if the hole that it names holds that number.
  std::uint32_t hole_for(std::uint32_t number) {
    thread_local std::vector<std::uint32_t> hole_of;
    if (number >= hole_of.size()) hole_of.resize(2 * number + 1);
    std::uint32_t& hole = hole_of[number];
    if (first_ + hole >= names_.size() || names_[first_ + hole] != number) {
      hole = static_cast<std::uint32_t>(names_.size() - first_);
      names_.push_back(number);
    }
    return hole;
  }

  void value(Value value) {
    flatten(machine_.heap(), value, code_.body, [&](NameId name) {
      const std::size_t before = names_.size();
      const std::uint32_t hole = hole_for(map_.number_of_name(name));
      if (names_.size() > before && name < soup_.ports.extent()) {
        if (const auto rate = soup_.ports.rate(name)) code_.rates.emplace_back(hole, *rate);
      }
      return hole;
    });
  }

  // The order of a choice's branches and of parallel parts is no part of a state, so they are sorted. A spare
  // copy keeps the order in which each copy unfolds.
  void tree(Part top) {
    if (!top.is_scope) {
      node(top);
      return;
    }
    std::vector<Part> scopes;
    soup_.for_each_part(top, [&](Part part) {
      if (part.is_scope && part != top) scopes.push_back(part);
    });
    std::unordered_map<ScopeId, std::uint64_t> keys;
    const auto key_of = [&](Part part) { return part.is_scope ? keys[part.id] : frame_key(part.id); };
    for (const Part part : std::views::reverse(scopes)) {
      const Scope& scope = soup_.scopes[part.id];
      std::uint64_t key = scope.frame == kNoFrame ? 0 : frame_key(scope.frame);
      for (const Part below : scope.parts) key += key_of(below);
      keys[part.id] = scramble(key + 1);
    }

    for (std::vector<std::pair<std::uint64_t, Part>> rest{{0, top}}; !rest.empty();) {
      const Part part = rest.back().second;
      rest.pop_back();
      if (!part.is_scope || soup_.scopes[part.id].kind == ScopeKind::Replication) {
        soup_.for_each_part(part, [&](Part below) { node(below); });
        continue;
      }
      node(part);
      const auto first = std::ssize(rest);
      for (const Part below : std::views::reverse(soup_.scopes[part.id].parts))
        rest.emplace_back(key_of(below), below);
      std::ranges::stable_sort(rest.begin() + first, rest.end(), std::greater(),
                               [](const auto& entry) { return entry.first; });
    }
  }

  // By its site, and then by its variables, in which all private names look alike.
  [[nodiscard]] std::uint64_t frame_key(Frame frame) const {
    thread_local Words words;
    words.clear();
    for (const Value variable : soup_.frames.variables(frame))
      flatten(machine_.heap(), variable, words, [](NameId /*name*/) { return 0U; });
    std::uint64_t hash = 0;
    for (const Word word : words) hash = scramble(hash + word + 1);
    return std::uint64_t{soup_.frames.site_id(frame)} << 32U | hash >> 32U;
  }

  void node(Part part) {
    Node node;
    Frame frame = part.id;
    if (part.is_scope) {
      const Scope& scope = soup_.scopes[part.id];
      node = {kNone, static_cast<std::uint32_t>(scope.parts.size()), scope.kind, scope.clock.has_value()};
      frame = scope.frame;
    }
    if (frame != kNoFrame) node.site = soup_.frames.site_id(frame);
    code_.body.push_back(node.word());
    if (frame == kNoFrame) return;
    for (const Value variable : soup_.frames.variables(frame)) value(variable);
    if (node.has_clock) code_.body.push_back(std::bit_cast<Word>(*soup_.scopes[part.id].clock));
    for (std::uint32_t i = 0; i < soup_.frames.site(frame).branches.size; ++i) {
      const Offer offer = soup_.frames.offer({frame, i});
      if (offer.port == Offer::kTimer) {
        code_.body.push_back(kTimerWord);
        write_time(code_.body, soup_.timers.all()[offer.position].deadline - machine_.time());
      } else {
        value(Value::name(machine_.channel_of(offer.port)));
      }
    }
  }

  const Machine& machine_;
  const Soup& soup_;
  NameMap& map_;
  ShapeCode& code_;
  std::vector<std::uint32_t>& names_;
  std::size_t first_;
};

class Decoder {
 public:
  Decoder(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names, NameMap& map)
      : machine_(machine),
        restorer_(machine),
        code_(code),
        names_(names),
        map_(map),
        next_(code.body.data()) {}

  // Passes over the choice that the shape is, and its alternatives before this process, if those are
  // processes too.
  bool skip_to_alternative(std::uint32_t process) {
    if (Node::from(*next_).kind != ScopeKind::Choice || !code_.rates.empty()) return false;
    const Word* at = next_ + 1;
    for (; Node::from(*at).kind == ScopeKind::Unused && process > 0; --process) {
      const Site& site = machine_.program().sites[Node::from(*at++).site];
      for (std::uint32_t i = 0; i < site.variables.size + site.branches.size; ++i) {
        if (i >= site.variables.size && *at == kTimerWord) return false;
        at += first_value({at, std::to_address(code_.body.end())}).size();
      }
    }
    if (Node::from(*at).kind != ScopeKind::Unused) return false;
    next_ = at;
    return true;
  }

  void restore(std::vector<Frame>& frames, bool retry = false) {
    restorer_.set_time(code_.header.time);
    if (code_.header.in_sequence && map_.thing(names_[0]) == kNone)
      map_.set_sequence(names_[0], restorer_.add_stand_in());
    restorer_.set_home(code_.header.in_sequence ? map_.thing(names_[0]) : kTopScope);
    if (code_.header.kind == ShapeKind::Sequel) {
      const SiteId site = read_node().site;
      restorer_.start_sequel(site, variables_);
      return;
    }
    std::vector<std::uint32_t> parts_left;
    do {
      const Node node = read_node();
      if (node.kind != ScopeKind::Unused) {
        restorer_.open(node.kind, node.site, variables_);
        if (node.has_clock) restorer_.set_clock(std::bit_cast<double>(*next_++));
        parts_left.push_back(node.parts);
        continue;
      }
      read_subjects(machine_.program().sites[node.site]);
      if (retry && machine_.program().sites[node.site].is_match) {
        restorer_.retry_match(node.site, variables_);
      } else {
        frames.push_back(restorer_.add_process(node.site, variables_, subjects_));
      }
      for (; !parts_left.empty() && --parts_left.back() == 0; parts_left.pop_back()) restorer_.close();
    } while (!parts_left.empty());
    restorer_.finish();
  }

 private:
  // Names are made as they are met, so those of a spare copy are younger than its replication.
  Value read_value() {
    return unflatten(machine_.heap(), next_, [&](std::uint32_t hole) {
      if (map_.thing(names_[hole]) == kNone) {
        const auto rated =
            std::ranges::find(code_.rates, hole, [](const auto& entry) { return entry.first; });
        map_.set_name(
            names_[hole],
            restorer_.add_name(rated == code_.rates.end() ? std::nullopt : std::optional(rated->second)));
      }
      return map_.thing(names_[hole]);
    });
  }

  Node read_node() {
    const Node node = Node::from(*next_++);
    variables_.resize(node.site == kNone ? 0 : machine_.program().sites[node.site].variables.size);
    for (Value& variable : variables_) variable = read_value();
    return node;
  }

  void read_subjects(const Site& site) {
    subjects_.assign(site.branches.size, {});
    for (Restorer::Subject& subject : subjects_) {
      if (*next_ == kTimerWord) {
        subject.time_left = read_time(++next_);
      } else {
        subject.channel = read_value();
      }
    }
  }

  Machine& machine_;
  Restorer restorer_;
  const ShapeCode& code_;
  std::span<const std::uint32_t> names_;
  NameMap& map_;
  const Word* next_;
  std::vector<Value> variables_;
  std::vector<Restorer::Subject> subjects_;
};

}  // namespace

ShapeId ShapeCode::intern(Universe& universe) const {
  thread_local Words words;
  words.assign(1, Word{header.holes} | Word{rates.size()} << 32U | static_cast<Word>(header.kind) << 60U |
                      static_cast<Word>(header.in_sequence) << 63U);
  if (universe.clocked) write_time(words, header.time);
  for (const auto& [hole, rate] : rates) words.insert(words.end(), {Word{hole}, std::bit_cast<Word>(rate)});
  words.insert(words.end(), body.begin(), body.end());
  return universe.shapes.intern(words);
}

void ShapeCode::read(const Universe& universe, ShapeId id) {
  const Interner::Bytes bytes = universe.shapes[id];
  body.resize(bytes.size() / sizeof(Word));
  std::memcpy(body.data(), bytes.data(), bytes.size());
  const Word* next = body.data();
  const Word first = *next++;
  header = {static_cast<ShapeKind>(first >> 60U & 7U), first >> 63U != 0, static_cast<std::uint32_t>(first),
            universe.clocked ? read_time(next) : Time()};
  rates.resize(first >> 32U & 0xFFFFFFFU);
  for (auto& [hole, rate] : rates) {
    hole = static_cast<std::uint32_t>(*next++);
    rate = std::bit_cast<double>(*next++);
  }
  body.erase(body.begin(), body.begin() + (next - body.data()));
}

void NameMap::clear() {
  things_.clear();
  by_name_.clear();
  by_scope_.clear();
}

std::uint32_t NameMap::number(std::vector<std::uint32_t>& numbers, std::uint32_t thing) {
  if (thing >= numbers.size() || numbers[thing] == kNone) set(numbers, size(), thing);
  return numbers[thing];
}

void NameMap::set(std::vector<std::uint32_t>& numbers, std::uint32_t number, std::uint32_t thing) {
  reserve(number + 1);
  if (thing >= numbers.size()) numbers.resize(thing + 1, kNone);
  things_[number] = thing;
  numbers[thing] = number;
}

void encode_shape(const Machine& machine, Part part, bool clocked, NameMap& map, ShapeCode& code,
                  std::vector<std::uint32_t>& names) {
  code.header = {.time = clocked ? machine.time() : Time()};
  code.rates.clear();
  code.body.clear();
  Encoder(machine, map, code, names).settled(part);
}

void restore_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                   NameMap& map, std::vector<Frame>& frames) {
  Decoder(machine, code, names, map).restore(frames);
}

Frame restore_for_step(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                       NameMap& map, std::uint32_t process, std::vector<Frame>& frames) {
  Decoder decoder(machine, code, names, map);
  const std::size_t index = frames.size() + (decoder.skip_to_alternative(process) ? 0 : process);
  decoder.restore(frames);
  return frames[index];
}

void retry_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                 NameMap& map) {
  std::vector<Frame> frames;
  Decoder(machine, code, names, map).restore(frames, true);
}

SiteId first_site(const ShapeCode& code, const Word** variables) {
  const Word* next = code.body.data();
  while (Node::from(*next).site == kNone) ++next;
  if (variables != nullptr) *variables = next + 1;
  return Node::from(*next).site;
}

}  // namespace nupi
