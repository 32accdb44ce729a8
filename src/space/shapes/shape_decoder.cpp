// From a shape to a part of a machine.
#include "machine/restorer.hpp"
#include "space/shapes/shape_words.hpp"

namespace nupi {
namespace {

class Decoder {
 public:
  Decoder(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names, NameMap& map)
      : machine_(machine),
        restorer_(machine),
        code_(code),
        names_(names),
        map_(map),
        next_(code.body.data()) {}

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
      const ShapeNode node = read_node();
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

  ShapeNode read_node() {
    const ShapeNode node = ShapeNode::from(*next_++);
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

void restore_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                   NameMap& map, std::vector<Frame>& frames) {
  Decoder(machine, code, names, map).restore(frames);
}

void retry_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                 NameMap& map) {
  std::vector<Frame> frames;
  Decoder(machine, code, names, map).restore(frames, true);
}

}  // namespace nupi
