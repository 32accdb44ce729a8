// From a part of a machine to its shape.
#include <ranges>

#include "space/shapes/shape_words.hpp"

namespace nupi {
namespace {

// Its bits mean the same in every heap.
bool is_plain(Value value) {
  return !value.is_list() && !value.is_name() && !value.is(Value::Tag::LargeWhole);
}

// Where a number is in a list, counted from `first`. It is appended if it is not there.
std::uint32_t place_of(std::uint32_t number, std::vector<std::uint32_t>& list, std::size_t first,
                       std::vector<std::uint32_t>& places) {
  // `places` is never cleared: an entry counts only if the place that it names holds that number.
  if (number >= places.size()) places.resize(2 * number + 1);
  std::uint32_t& place = places[number];
  if (first + place >= list.size() || list[first + place] != number) {
    place = static_cast<std::uint32_t>(list.size() - first);
    list.push_back(number);
  }
  return place;
}

class Encoder {
 public:
  Encoder(const Machine& machine, NameMap& map, ShapeCode& code, std::vector<std::uint32_t>& names,
          std::size_t most_words)
      : machine_(machine),
        soup_(machine.soup()),
        map_(map),
        code_(code),
        names_(names),
        first_(names.size()),
        most_words_(most_words) {}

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
  std::uint32_t hole_for(std::uint32_t number) {
    thread_local std::vector<std::uint32_t> holes;
    return place_of(number, names_, first_, holes);
  }

  void value(Value value) {
    if (is_plain(value)) {
      code_.body.push_back(value.bits());
    } else {
      compound(value);
    }
  }

  void compound(Value value) {
    check_room(machine_.heap(), value, most_words_ - std::min(most_words_, code_.body.size()));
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
    thread_local std::vector<std::uint64_t> keys;  // By scope.
    thread_local std::vector<Part> scopes;
    thread_local std::vector<std::pair<ProcessKey, Part>> rest;
    scopes.clear();
    soup_.for_each_part(top, [&](Part part) {
      if (part.is_scope && part != top) scopes.push_back(part);
    });
    const auto key_of = [&](Part part) {
      return part.is_scope ? ProcessKey{kNone, keys[part.id]} : process_key(machine_, part.id, most_words_);
    };
    for (const Part part : std::views::reverse(scopes)) {
      const Scope& scope = soup_.scopes[part.id];
      std::uint64_t key =
          scope.frame == kNoFrame ? 0 : process_key(machine_, scope.frame, most_words_).mixed();
      for (const Part below : scope.parts) key += key_of(below).mixed();
      if (part.id >= keys.size()) keys.resize(2 * part.id + 1);
      keys[part.id] = scramble(key + 1);
    }

    const auto key_in = [](const auto& entry) { return entry.first; };
    for (rest.assign(1, {{}, top}); !rest.empty();) {
      const Part part = rest.back().second;
      rest.pop_back();
      if (!part.is_scope || soup_.scopes[part.id].kind == ScopeKind::Replication) {
        soup_.for_each_part(part, [&](Part below) { node(below); });
        continue;
      }
      node(part);
      const auto first = std::ssize(rest);
      for (const Part below : soup_.scopes[part.id].parts) rest.emplace_back(key_of(below), below);
      const std::ranges::subrange parts(rest.begin() + first, rest.end());
      std::ranges::sort(parts, std::greater(), key_in);
      const auto tie = [&](const auto& a, const auto& b) {
        return a.first == b.first && !are_twins(a.second, b.second);
      };
      if (std::ranges::adjacent_find(parts, tie) != parts.end()) code_.header.loose = true;
    }
  }

  // Equal processes give one code in either order.
  [[nodiscard]] bool are_twins(Part a, Part b) const {
    const Frames& frames = soup_.frames;
    return !a.is_scope && !b.is_scope && frames.site_id(a.id) == frames.site_id(b.id) &&
           std::ranges::equal(frames.variables(a.id), frames.variables(b.id));
  }

  void node(Part part) {
    ShapeNode node;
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
  std::size_t most_words_;
};

}  // namespace

void check_room(const Heap& heap, Value value, std::size_t words) {
  if (!value.is_list()) return;
  thread_local std::vector<Value> lists;
  for (lists.assign(1, value); !lists.empty();) {
    const auto items = heap.items(lists.back());
    lists.pop_back();
    if (items.size() > words) throw std::bad_alloc();
    words -= items.size();
    std::ranges::copy_if(items, std::back_inserter(lists), [](Value item) { return item.is_list(); });
  }
}

ProcessKey process_key(const Machine& machine, Frame frame, std::size_t most_words) {
  thread_local Words words;
  thread_local std::vector<std::uint32_t> names;
  thread_local std::vector<std::uint32_t> places;
  names.clear();
  std::uint64_t hash = 0;
  for (const Value variable : machine.soup().frames.variables(frame)) {
    if (!is_plain(variable)) {
      words.clear();
      check_room(machine.heap(), variable, most_words);
      flatten(machine.heap(), variable, words, [](NameId name) { return place_of(name, names, 0, places); });
      hash += WordsHash()(words);
    } else {
      hash += variable.bits();
    }
    hash = scramble(hash + 1);
  }
  return {machine.soup().frames.site_id(frame), hash};
}

void encode_shape(const Universe& universe, const Machine& machine, Part part, NameMap& map, ShapeCode& code,
                  std::vector<std::uint32_t>& names) {
  code.header = {.time = universe.clocked ? machine.time() : Time()};
  code.rates.clear();
  code.body.clear();
  Encoder(machine, map, code, names, universe.most_words()).settled(part);
  universe.poll(code.body.size());
}

}  // namespace nupi
