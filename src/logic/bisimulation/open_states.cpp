#include "logic/bisimulation/open_states.hpp"

namespace nupi::bisimulation {

OpenStates::OpenStates(const Subjects& subjects, Limits limits, std::function<void()> watchdog)
    : open_(subjects.open),
      universe_(subjects.program, {}, true, limits),
      shapes_(universe_),
      steps_(universe_, shapes_),
      store_(universe_, shapes_),
      mixer_(shapes_, steps_, work_.particles) {
  universe_.watchdog = std::move(watchdog);
  for (Word kind = 0; kind < markers_.size(); ++kind)
    markers_[kind] =
        ShapeCode{.header = {.kind = ShapeKind::Known, .holes = 1}, .body = {kind}}.intern(universe_);
}

std::size_t OpenStates::bytes() const {
  return universe_.bytes() + states_.bytes() + labels.bytes() + renamings.bytes() + kinds_.bytes() +
         kinds_of_.bytes() + alone_.bytes();
}

Diagnostic OpenStates::refusal(const char* code, std::string message, Span span, Symbol owner) const {
  return {Severity::Error, code, std::move(message), span, universe_.program->model->terms.symbols[owner]};
}

Diagnostic OpenStates::refusal(const char* code, std::string message, const ShapeOffer& offer) const {
  const Program& program = *universe_.program;
  const Site& site = program.sites[offer.site];
  return refusal(code, std::move(message), program.span_of(program.branches_of(site)[offer.branch].prefix),
                 program.model->definitions[site.definition].name);
}

const OpenStates::Mixture& OpenStates::load(StateId state) {
  if (shapes_.are_too_many(steps_.size(), source_.particles.items.size())) {
    steps_.forget();
    shapes_.forget();
    loaded_ = kNone;
  }
  if (std::exchange(loaded_, kNone) != state) {
    const Interner::Bytes bytes = states_[state];
    products_.resize(bytes.size() / sizeof(Product));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(products_)).begin());
    Particles& particles = source_.particles;
    particles.clear();
    for (const auto [molecule, copies] : products_) {
      store_.read(molecule, molecule_);
      particles.append_copies(molecule_, copies);
    }
    source_.known.clear();
    for (const Particle& particle : particles.items) {
      if (particle.shape->header.kind == ShapeKind::Known)
        source_.known.push_back(particles.names[particle.first]);
    }
    source_.knowledge.assign(source_.known.empty() ? 0 : particles.name_count, Knowledge::Private);
    source_.numbers.assign(source_.knowledge.size(), kNone);
    for (std::uint32_t number = 0; number < source_.known.size(); ++number) {
      source_.knowledge[source_.known[number]] = knowledge(state)[number];
      source_.numbers[source_.known[number]] = number;
    }
    gather_offers();
  }
  loaded_ = state;
  return source_;
}

OpenStates::Mixture OpenStates::unfolded(StateId state) {
  Mixture mixture = load(state);
  unfold_all(shapes_, mixture.particles);
  return mixture;
}

std::uint32_t OpenStates::add_known(std::uint32_t name, Knowledge knowledge, std::uint32_t number) {
  Particles& particles = work_.particles;
  particles.name_count = std::max(particles.name_count, name + 1);
  work_.knowledge.resize(particles.name_count, Knowledge::Private);
  work_.numbers.resize(particles.name_count, kNone);
  if (work_.numbers[name] != kNone) return name;
  work_.knowledge[name] = knowledge;
  work_.numbers[name] = number;
  particles.items.push_back({&shapes_[markers_[static_cast<std::size_t>(knowledge)]], 1,
                             static_cast<std::uint32_t>(particles.names.size())});
  particles.names.push_back(name);
  return name;
}

// New names are taken to be received, unless `new_names` says otherwise.
void OpenStates::to_mixture_names(Words& words, std::span<const Knowledge> new_names) {
  const std::uint32_t first = work_.particles.name_count;
  renumber_holes(words, [&](std::uint32_t number) {
    if (number < kNewName) return work_.known[number];
    const std::uint32_t index = number - kNewName;
    return add_known(first + index, new_names.empty() ? Knowledge::Received : new_names[index], number);
  });
}

void OpenStates::drop_drafts() {
  drafts_.all.clear();
  drafted_.clear();
  pieces_.clear();
  marks_.clear();
}

// The working mixture will be the target of this transition.
void OpenStates::draft(Transition transition, bool may_have_garbage) {
  universe_.poll();
  const Particles& particles = work_.particles;
  effort += kLookUpEffort + particles.items.size() + particles.names.size();
  if (open_) drop_dead_matches();
  store_.draft(work_.particles, drafts_, may_have_garbage || open_);
  std::span<const std::uint32_t> rest = store_.order();
  while (pieces_.size() < drafts_.all.size()) {
    const std::uint32_t size = drafts_.all[pieces_.size()].particles;
    const auto first = static_cast<std::uint32_t>(marks_.size());
    for (const std::uint32_t member : rest.first(work_.knowledge.empty() ? 0 : size)) {
      if (particles.items[member].shape->header.kind != ShapeKind::Known) continue;
      const std::uint32_t name = particles.names[particles.items[member].first];
      marks_.emplace_back(work_.knowledge[name], work_.numbers[name]);
    }
    const Slice marks{first, static_cast<std::uint32_t>(marks_.size()) - first};
    pieces_.push_back({.marks = marks, .is_bare_name = marks.size == size});
    rest = rest.subspan(size);
  }
  drafted_.emplace_back(transition, pieces_.size());
}

// Finds the targets of the drafts, together so that their cache misses overlap.
void OpenStates::commit(std::vector<Transition>& transitions) {
  products_.clear();
  store_.commit(drafts_, products_);
  alone_.resize(universe_.molecules.size());
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    pieces_[i].product = products_[i];
    fetch_early(&alone_[products_[i].molecule]);
  }
  std::size_t first = 0;
  for (auto [transition, end] : drafted_) {
    set_target(transition, std::span(pieces_).subspan(first, end - first));
    transitions.push_back(transition);
    first = end;
  }
  drop_drafts();
}

Transition OpenStates::intern(bool may_have_garbage) {
  std::vector<Transition> only;
  drop_drafts();
  draft({}, may_have_garbage);
  commit(only);
  return only[0];
}

// The known names are listed in their new order, without those that no process holds.
void OpenStates::set_target(Transition& transition, std::span<Piece> pieces) {
  std::ranges::sort(pieces, {},
                    [](const Piece& piece) { return std::pair(piece.product.molecule, piece.marks.first); });
  products_.clear();
  new_kinds_.clear();
  renaming_.clear();
  for (const auto& [product, marks, is_bare_name] : pieces) {
    if (is_bare_name) continue;
    if (!products_.empty() && products_.back().molecule == product.molecule) {
      products_.back().copies += product.copies;
    } else {
      products_.push_back(product);
    }
    for (const auto& [kind, number] : std::span(marks_).subspan(marks.first, marks.size)) {
      new_kinds_.push_back(kind);
      renaming_.push_back(number);
    }
  }
  transition.target = state_of_products();
  transition.renaming = renamings.intern(renaming_);
  if (transition.target == kinds_of_.size()) kinds_of_.push_back(kinds_.intern(new_kinds_));
}

// Most states are one molecule, which saves a search of the table.
StateId OpenStates::state_of_products() {
  if (products_.size() != 1 || products_[0].copies != 1) return states_.intern(products_);
  StateId& state = alone_[products_[0].molecule].state;
  if (state == kNone) state = states_.intern(products_);
  return state;
}

void OpenStates::drop_dead_matches() {
  for (std::uint32_t i = 0; i < work_.particles.items.size(); ++i) {
    Particle& particle = work_.particles.items[i];
    const Shape& shape = *particle.shape;
    if (particle.copies == 0) continue;
    bool dead = !shape.offers.empty() && !shape.steps_alone[Instant];
    for (const ShapeOffer& offer : shape.offers) {
      if (offer.in_sequence) {
        throw RunError(
            Fault::Error,
            refusal("open-sequence",
                    "open bisimilarity cannot be decided here: this match is on the left of a ';', where "
                    "it has ended while it is false, yet it may come true later; try --early or --late",
                    offer));
      }
      dead = dead && is_match(offer) && !condition_of(work_, {i, &offer});
    }
    if (dead) particle.copies = 0;
  }
}

Transition OpenStates::start(DefinitionId root) {
  return explaining_errors([&] {
    // An empty particle makes the call, so that the mixer has one to replace.
    work_ = {};
    work_.particles.items.push_back({&shapes_.events({})});
    std::vector<std::uint32_t> names(universe_.program->model->definitions[root].parameters.size);
    for (std::uint32_t i = 0; i < names.size(); ++i) names[i] = add_known(i, Knowledge::Free, i);
    mixer_.step(0, steps_.call(root), names);
    note_comparisons();
    return intern();
  });
}

Transition OpenStates::substitute(StateId state, const Equation& equation,
                                  std::span<const Knowledge> new_names) {
  work_ = load(state);
  Equation inside{work_.known[equation.name], equation.value};
  to_mixture_names(inside.value, new_names);
  return explaining_errors([&] {
    Particles& particles = work_.particles;
    for (std::uint32_t i = 0; i < source_.particles.items.size(); ++i) {
      if (std::ranges::count(particles.names_of(particles.items[i]), inside.name) == 0) continue;
      while (particles.items[i].copies > 0) rewrite(unfold(shapes_, particles, i), inside);
    }
    const std::vector<Particle> rewritten = particles.items;
    for (std::uint32_t i = 0; i < rewritten.size(); ++i) {
      const Shape& shape = *rewritten[i].shape;
      if (std::ranges::none_of(shape.offers, [&](const ShapeOffer& offer) { return is_match(offer); }))
        continue;
      for (std::uint32_t copy = 0; copy < rewritten[i].copies; ++copy) {
        mixer_.step(i, steps_.retried(shape));
        note_comparisons();
      }
    }
    return intern();
  });
}

// Replaces a particle by one that has the value in place of the name.
void OpenStates::rewrite(std::uint32_t particle, const Equation& equation) {
  Particles& particles = work_.particles;
  const Particle old = particles.items[particle];
  particles.items[particle].copies = 0;
  if (old.shape->header.kind == ShapeKind::Known) return;

  ShapeCode code;
  code.read(universe_, old.shape->id);
  const Span place = universe_.program->span_of(universe_.program->sites[first_site(code)].term);
  const auto old_names = particles.names_of(old);
  code.fill_holes(old_names);
  Words body;
  for (std::size_t i = 0; i < code.body.size(); ++i) {
    const Word word = code.body[i];
    if (word != marked(Mark::Hole, equation.name)) {
      body.push_back(word);
      if (has_mark(word, Mark::LargeWhole)) body.push_back(code.body[++i]);
    } else if (is_channel(equation.value) || !has_mark(code.body[i - 1], Mark::Indexed)) {
      body.insert(body.end(), equation.value.begin(), equation.value.end());
    } else {
      throw RunError(ValueError("received-data",
                                "a value from the environment is both indexed here and compared with data"),
                     place, "");
    }
  }

  code.body = std::move(body);
  const int sequences = int{code.header.in_sequence} + int{code.header.kind == ShapeKind::Sequel};
  shapes_.add_filled(code, {old_names.begin(), old_names.begin() + sequences}, old.copies, particles);
  particles.merge_last();
}

}  // namespace nupi::bisimulation
