// The labelled steps of a state, and its near misses.
#include "logic/bisimulation/open_states.hpp"

namespace nupi::bisimulation {
namespace {

constexpr std::string_view kBuiltValue =
    "a value from the environment may here be a list or an indexed channel that holds names, and those are "
    "too "
    "many to try";

// Whether a label brings out a new name only inside indexed channels, from which nobody can take it.
bool has_buried_name(FlatValue label, std::uint32_t new_names) {
  if (new_names == 0) return false;
  std::vector<bool> bare(new_names);
  for (FlatValue rest = label.subspan(1); !rest.empty();) {
    const Word word = rest[0];
    const auto name = static_cast<std::uint32_t>(word);
    if (has_mark(word, Mark::Hole) && name >= kNewName) bare[name - kNewName] = true;
    rest = rest.subspan(has_mark(word, Mark::List) ? 1 : first_value(rest).size());
  }
  return std::ranges::count(bare, false) > 0;
}

}  // namespace

// Its arity, and then its words.
const Words& OpenStates::channel_words(std::uint32_t channel) {
  while (channels_.size() <= channel) {
    const Interner::Bytes bytes = universe_.channels[static_cast<std::uint32_t>(channels_.size())];
    Words& words = channels_.emplace_back(bytes.size() / sizeof(Word));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(words)).begin());
  }
  return channels_[channel];
}

// The Side, and then the channel with the mixture's names: the start of a label.
void OpenStates::write_channel(const Particles& particles, Meeting offer, Words& words) {
  words = channel_words(offer.offer->channel);
  words[0] = offer.offer->side;
  const auto names = particles.names_of(particles.items[offer.particle]);
  auto hole = offer.offer->holes.begin();
  renumber_holes(words, [&](std::uint32_t /*blank*/) { return names[*hole++]; });
}

std::optional<Equation> OpenStates::condition_of(const Mixture& mixture, Meeting match) {
  constexpr std::size_t kBeforeParts = 4;  // The side, the mark of an index, kSilent and the mark of a list.
  Words channel;
  write_channel(mixture.particles, match, channel);
  const FlatValue parts = FlatValue(channel).subspan(kBeforeParts);
  const FlatValue left = first_value(parts);
  return solve(left, parts.subspan(left.size()), mixture.knowledge);
}

void OpenStates::gather_offers() {
  const Particles& particles = source_.particles;
  matches_.clear();
  for (auto& offers : offers_) offers.clear();
  for (std::uint32_t i = 0; i < particles.items.size(); ++i) {
    for (const ShapeOffer& offer : particles.items[i].shape->offers) {
      if (offer.stopped)
        throw RunError(Fault::Error,
                       refusal("timed", "a channel with the rate 0 has no labelled steps", offer));
      (is_match(offer) ? matches_ : offers_[offer.side]).push_back({i, &offer});
    }
  }
  std::ranges::sort(offers_[Receivers], {}, [&](Meeting input) {
    return std::tuple(particles.channel_key(input), input.particle, input.offer);
  });
}

void OpenStates::expand(StateId state, std::vector<Transition>& transitions,
                        std::vector<Equation>& equations) {
  load(state);
  if (!source_.known.empty()) find_near_misses(equations);
  drop_drafts();
  explaining_errors([&] {
    add_silent_steps(transitions);
    for (const Meeting output : offers_[Senders]) {
      if (is_visible(output)) add_step({send(output)}, transitions);
    }
    for (std::uint32_t i = 0; i < offers_[Receivers].size(); ++i) {
      const Meeting input = offers_[Receivers][i];
      if (!is_visible(input)) continue;
      message_.resize(channel_words(input.offer->channel)[0]);
      for (std::uint32_t place = 0; place < message_.size(); ++place)
        message_[place] = marked(Mark::Hole, kNewName + place);
      write_channel(source_.particles, input, label_);
      renumber_holes(label_, [&](std::uint32_t name) { return source_.numbers[name]; });
      label_.insert(label_.end(), message_.begin(), message_.end());
      take_input(input);
      add_step({.label = labels.intern(label_), .input = message_.empty() ? 0 : i}, transitions);
    }
    commit(transitions);
  });
}

// For the step that the mixer has just taken.
void OpenStates::add_step(Transition transition, std::vector<Transition>& transitions) {
  constexpr std::size_t kBatch = 32;
  draft(transition, mixer_.may_leave_garbage);
  if (drafted_.size() == kBatch) commit(transitions);
}

void OpenStates::add_silent_steps(std::vector<Transition>& transitions) {
  const Particles& particles = source_.particles;
  const auto finish = [&] {
    note_comparisons();
    add_step({}, transitions);
  };
  for (std::uint32_t i = 0; i < particles.items.size(); ++i) {
    const Shape& shape = *particles.items[i].shape;
    if (!shape.steps_alone[Instant]) continue;
    for (const Outcome& outcome : steps_.alone(shape, Instant)) {
      work_ = source_;
      mixer_.step(i, outcome);
      finish();
    }
  }
  const auto key = [&](Meeting meeting) { return particles.channel_key(meeting); };
  for (const Meeting output : offers_[Senders]) {
    for (const Meeting input : std::ranges::equal_range(offers_[Receivers], key(output), {}, key)) {
      if (!particles.can_meet(output, input)) continue;
      work_ = source_;
      mixer_.meet(output, input);
      finish();
    }
  }
}

bool OpenStates::is_visible(Meeting offer) {
  const auto names = source_.particles.names_of(source_.particles.items[offer.particle]);
  const auto is_known = [&](std::uint32_t hole) {
    return !source_.numbers.empty() && source_.numbers[names[hole]] != kNone;
  };
  if (std::ranges::all_of(offer.offer->holes, is_known)) return true;
  const Words& channel = channel_words(offer.offer->channel);
  const Value root = Value::from_bits(*std::find_if(
      channel.begin() + 1, channel.end(), [](Word word) { return !has_mark(word, Mark::Indexed); }));
  return offer.offer->side == Senders && root.is_name() && universe_.program->publics[root.id()].observed;
}

LabelId OpenStates::send(Meeting output) {
  work_ = source_;
  Words& label = label_;
  write_channel(source_.particles, output, label);
  output = unfold(shapes_, work_.particles, output);
  const Particle& sender = work_.particles.items[output.particle];
  const Outcome& outcome = steps_.with_environment(*sender.shape, *output.offer, {}, may_recur());
  const std::size_t message = label.size();
  label.insert(label.end(), outcome.message.begin(), outcome.message.end());
  renumber_holes(std::span(label).subspan(message),
                 [&](std::uint32_t hole) { return work_.particles.names_of(sender)[hole]; });
  mixer_.step(output.particle, outcome);
  note_comparisons();

  std::uint32_t next = kNewName;
  renumber_holes(label, [&](std::uint32_t name) {
    const std::uint32_t number = work_.numbers[add_known(name, Knowledge::Sent, next)];
    next += number == next ? 1 : 0;
    return number;
  });
  if (has_buried_name(label, next - kNewName)) {
    throw RunError(Fault::Error,
                   refusal("indexed-private",
                           "this output shows a private name only as a part of an indexed channel, and the "
                           "environment can know only whole names; send the name itself too, or use a "
                           "channel made by 'new' in place of the indexed one",
                           *output.offer));
  }
  return labels.intern(label);
}

void OpenStates::take_input(Meeting input) {
  work_ = source_;
  to_mixture_names(message_, {});
  input = unfold(shapes_, work_.particles, input);
  const Particle& receiver = work_.particles.items[input.particle];
  const auto own = work_.particles.names_of(receiver);
  Names names(own.begin(), own.end());
  renumber_holes(message_, [&](std::uint32_t name) {
    const auto hole = static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
    if (hole == names.size()) names.push_back(name);
    return hole;
  });
  mixer_.step(input.particle, steps_.with_environment(*receiver.shape, *input.offer, message_, may_recur()),
              std::span(names.data(), names.size()).subspan(own.size()));
  note_comparisons();
}

Transition OpenStates::receive(StateId state, std::uint32_t input, FlatValue message) {
  load(state);
  message_.assign(message.begin(), message.end());
  return explaining_errors([&] {
    take_input(offers_[Receivers][input]);
    return intern(mixer_.may_leave_garbage);
  });
}

void OpenStates::find_near_misses(std::vector<Equation>& equations) {
  const Particles& particles = source_.particles;
  for (const Meeting match : matches_) note_near_miss(condition_of(source_, match), *match.offer, equations);

  const auto may_change = [&](Meeting offer) {
    return std::ranges::any_of(offer.offer->holes, [&](std::uint32_t hole) {
      return source_.knowledge[particles.names_of(particles.items[offer.particle])[hole]] <= Knowledge::Free;
    });
  };
  Words sender;
  Words receiver;
  for (const Meeting output : offers_[Senders]) {
    const bool changes = may_change(output);
    effort += offers_[Receivers].size();
    for (const Meeting input : offers_[Receivers]) {
      if ((!changes && !may_change(input)) ||
          channel_words(output.offer->channel)[0] != channel_words(input.offer->channel)[0]) {
        continue;
      }
      write_channel(particles, output, sender);
      write_channel(particles, input, receiver);
      const auto [a, b] = first_difference(FlatValue(sender).subspan(1), FlatValue(receiver).subspan(1));
      note_near_miss(solve(a, b, source_.knowledge), *(changes ? output : input).offer, equations);
    }
  }
}

void OpenStates::note_near_miss(std::optional<Equation> equation, const ShapeOffer& offer,
                                std::vector<Equation>& equations) {
  if (!equation) return;
  if (!open_) {
    if (candidates.is_news(*equation))
      candidates.learn(*equation, refusal("received-data", std::string(kBuiltValue), offer));
    return;
  }
  equation->name = source_.numbers[equation->name];
  renumber_holes(equation->value, [&](std::uint32_t name) { return source_.numbers[name]; });
  equations.push_back(*std::move(equation));
}

void OpenStates::note_comparisons() {
  for (const Comparison& comparison : mixer_.comparisons) {
    const Origin& origin = universe_.program->origins[comparison.at];
    const auto because = [&](const char* code, std::string_view message) {
      return refusal(code, std::string(message), origin.span, origin.declaration);
    };
    if (comparison.right.empty()) {
      for_each_hole(comparison.left, [&](std::uint32_t name) {
        if (name >= work_.knowledge.size() || work_.knowledge[name] > Knowledge::Free) return;
        throw RunError(Fault::Error, because("received-data",
                                             "this sorts a value that the environment chooses, so "
                                             "its place in the order is not known"));
      });
    } else if (const auto equation = solve(comparison.left, comparison.right, work_.knowledge);
               equation && open_) {
      throw RunError(
          Fault::Error,
          because("open-mismatch",
                  "open bisimilarity cannot be decided here: this acts on two names being different, "
                  "yet they may be made equal later; use a match such as [x = y], --distinct, or --late"));
    } else if (equation && candidates.is_news(*equation)) {
      candidates.learn(*equation, because("received-data", kBuiltValue));
    }
  }
}

}  // namespace nupi::bisimulation
