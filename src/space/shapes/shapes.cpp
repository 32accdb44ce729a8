#include "space/shapes/shapes.hpp"

#include <numeric>

namespace nupi {
namespace {

bool lies_in(const Soup& soup, Frame frame, ScopeKind kind) {
  for (ScopeId scope = soup.frames.scope(frame); scope != kTopScope; scope = soup.scopes[scope].parent) {
    if (soup.scopes[scope].kind == kind) return true;
  }
  return false;
}

}  // namespace

Shapes::Shapes(Universe& universe)
    : universe_(universe), listed_(kListed), empty_(universe.new_machine()), machine_(empty_) {}

void Shapes::forget() {
  known_.clear();
  std::ranges::fill(listed_, nullptr);
  unlisted_.clear();
}

const Shape& Shapes::tombstone() {
  return (*this)[ShapeCode{{ShapeKind::Tombstone, true, 1}}.intern(universe_)];
}

const Shape& Shapes::clock(Time time) {
  return (*this)[ShapeCode{{.kind = ShapeKind::Clock, .time = time}}.intern(universe_)];
}

const Shape& Shapes::events(std::span<const WatchId> watches) {
  return (*this)[ShapeCode{.header = {ShapeKind::Events}, .body = {watches.begin(), watches.end()}}.intern(
      universe_)];
}

// Its body says whether all of it is at rest, so that it can be studied without its depths.
const Shape& Shapes::fold(std::span<const Shape* const> parts) {
  read_code_.header = {.kind = ShapeKind::Fold, .holes = 1};
  read_code_.rates.clear();
  read_code_.body.assign(1, std::ranges::all_of(parts, &Shape::at_rest) ? 1 : 0);
  for (const Shape* part : parts) read_code_.body.push_back(part->id);
  return (*this)[read_code_.intern(universe_)];
}

void Shapes::read(const Machine& machine, NameMap& map, Particles& particles) {
  const Soup& soup = machine.soup();
  soup.for_each_settled([&](Part part) {
    auto first = static_cast<std::uint32_t>(particles.names.size());
    encode_shape(universe_, machine, part, map, read_code_, particles.names);
    particles.items.push_back(
        {&(*this)[read_code_.intern(universe_)], part.is_scope ? 1 : soup.copies(part.id), first});
    if (part.is_scope && soup.scopes[part.id].lost_parts) {
      first = static_cast<std::uint32_t>(particles.names.size());
      particles.names.push_back(map.number_of_sequence(part.id));
      particles.items.push_back({&tombstone(), 1, first});
    }
  });
  particles.name_count = map.size();
  particles.merge_twins();
  std::erase_if(particles.items, [](const Particle& particle) { return particle.copies == 0; });
}

void Shapes::add_filled(ShapeCode& code, std::vector<std::uint32_t> names, std::uint32_t copies,
                        Particles& particles) {
  code.open_holes(names);
  particles.names.insert(particles.names.end(), names.begin(), names.end());
  particles.add((*this)[code.intern(universe_)], copies);
}

const Shape& Shapes::find(ShapeId id) {
  if (const auto found = unlisted_.find(id); found != unlisted_.end()) return *found->second;
  Shape& shape = known_.emplace_back();
  shape.id = id;
  allowance_.note_learnt(id);
  code_.read(universe_, id);
  shape.header = code_.header;
  has_met_loose_ |= shape.header.loose;
  if (shape.header.kind == ShapeKind::Waiting) study(shape);
  if (shape.header.kind == ShapeKind::Sequel) {
    shape.at_rest = false;
    if (!universe_.clocked) shape.gate = shape.header.in_sequence ? 1 : 0;
  }
  if (shape.header.kind == ShapeKind::Events) {
    for (const Word watch : code_.body) shape.tallies.push_back({static_cast<WatchId>(watch), 1});
  }
  if (shape.header.kind == ShapeKind::Fold) study_fold(shape);
  has_met_bud_ |= shape.gate != kNone && shape.header.holes == 1;
  (id < kListed ? listed_[id] : unlisted_[id]) = &shape;
  return shape;
}

void Shapes::study(Shape& shape) {
  machine_ = empty_;
  map_.clear();
  frames_.clear();
  holes_.resize(shape.header.holes);
  std::iota(holes_.begin(), holes_.end(), 0);
  restore_shape(machine_, code_, holes_, map_, frames_);

  shape.alternatives = code_.alternatives(*universe_.program);
  has_met_wide_choice_ |= shape.alternatives.size() >= kWideChoice;

  const Soup& soup = machine_.soup();
  const Part whole =
      soup.tentative(frames_[0]) ? Part::scope(soup.unit_of(frames_[0])) : Part::process(frames_[0]);
  shape.at_rest = soup.at_rest(whole);
  shape.steps_alone = {soup.ports.instant_steps() > 0, soup.ports.total_rate() > 0};
  if (!soup.timers.empty()) shape.first_timer = soup.timers.first().deadline - machine_.time();
  const bool counted =
      whole.is_scope ? !soup.scopes[whole.id].heads.empty() : soup.frames.site(whole.id).counted;
  // No environment can tell a stuck process from one at rest.
  const bool stuck = !shape.at_rest && !universe_.program->has_environment;
  shape.rooted =
      stuck || counted || shape.first_timer || shape.steps_alone[Instant] || shape.steps_alone[Rated];

  for (std::uint32_t process = 0; process < frames_.size(); ++process) {
    for (std::uint32_t branch = 0; branch < soup.frames.site(frames_[process]).branches.size; ++branch)
      add_offer(shape, process, branch);
  }
  for (WatchId id = 0; id < universe_.watches.size(); ++id) {
    if (const std::uint32_t count = tally(universe_.watches[id], whole); count > 0)
      shape.tallies.push_back({id, count});
  }
  shape.gate = gate_of(shape);
}

// For the shape that is in the machine.
std::uint32_t Shapes::gate_of(const Shape& shape) const {
  if (universe_.clocked || shape.header.loose || shape.first_timer || shape.steps_alone[Instant] ||
      shape.steps_alone[Rated] || !shape.tallies.empty() || shape.offers.empty()) {
    return kNone;
  }
  const Frames& frames = machine_.soup().frames;
  const auto is_on_gate = [&](const ShapeOffer& offer) {
    const NameId channel = machine_.channel_of(frames.offer({frames_[offer.process], offer.branch}).port);
    return offer.holes.size() == 1 && offer.holes == shape.offers[0].holes && !offer.stopped &&
           machine_.heap().kind(machine_.heap().root(channel)) != Heap::NameKind::Public;
  };
  return std::ranges::all_of(shape.offers, is_on_gate) ? shape.offers[0].holes[0] : kNone;
}

void Shapes::study_fold(Shape& shape) {
  shape.at_rest = code_.body[0] != 0;
  shape.parts.assign(code_.body.begin() + 1, code_.body.end());
  shape.gate = 0;
  const Shape& head = (*this)[shape.parts[0]];
  shape.rooted = head.rooted;
  shape.offers = head.offers;
  for (ShapeOffer& offer : shape.offers) offer.holes[0] = 0;
}

void Shapes::add_offer(Shape& shape, std::uint32_t process, std::uint32_t branch) {
  const Soup& soup = machine_.soup();
  const Party party{frames_[process], branch};
  const NameId port = soup.frames.offer(party).port;
  if (port == Offer::kTimer) return;
  shape.rooted |= machine_.heap().serial(Value::name(port)) == 0;
  if (soup.ports.observed(port)) return;
  shape.rooted |= machine_.is_visible(port);

  const std::optional<double> rate = soup.ports.rate(port);
  ShapeOffer offer{.side = side_of(soup.frames.branch(party).kind),
                   .speed = rate ? Rated : Instant,
                   .stopped = rate == 0,
                   .in_sequence = soup.frames.site(party.frame).is_match &&
                                  lies_in(soup, party.frame, ScopeKind::Sequence),
                   .process = process,
                   .branch = branch,
                   .site = soup.frames.site_id(party.frame)};
  channel_.assign(1, soup.frames.branch(party).arity);
  flatten(machine_.heap(), Value::name(machine_.channel_of(port)), channel_, [&](NameId name) {
    offer.holes.push_back(map_.number_of_name(name));
    return 0U;
  });
  // In c[x], x may stand for a value from the environment, and so turn out to meet c[1] though nobody else
  // has c.
  shape.rooted |=
      universe_.program->has_environment && offer.holes.size() > 1 && !soup.frames.site(party.frame).is_match;
  offer.channel = universe_.channels.intern(channel_);
  shape.offers.push_back(std::move(offer));
}

std::uint32_t Shapes::tally(const Watch& watch, Part whole) {
  const Soup& soup = machine_.soup();
  const Heap& heap = machine_.heap();
  if (watch.is_event()) return 0;
  if (watch.kind == ExprKind::At) {
    const auto matches = [&](Frame frame) {
      const Site& site = soup.frames.site(frame);
      return site.at_head && site.definition == watch.definition &&
             watch.pattern.matches(heap,
                                   arguments_at_head(machine_.program(), site, soup.frames.variables(frame)));
    };
    return soup.count_where(whole, matches);
  }

  const BranchKind wanted = watch.kind == ExprKind::CanSend ? BranchKind::Output : BranchKind::Input;
  for (const Frame frame : frames_) {
    for (Party party{frame, 0}; party.branch < soup.frames.site(frame).branches.size; ++party.branch) {
      const Branch& branch = soup.frames.branch(party);
      if (branch.kind != wanted) continue;
      const NameId channel = machine_.channel_of(soup.frames.offer(party).port);
      if (machine_.is_visible(channel) && watch.pattern.matches_channel(heap, channel, branch.arity) &&
          (watch.pattern.takes_any_values() ||
           watch.pattern.matches(heap, channel, machine_.preview(party)))) {
        return 1;
      }
    }
  }
  return 0;
}

}  // namespace nupi
