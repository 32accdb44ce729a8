#include "space/shapes/mixer.hpp"

#include "space/shapes/folds.hpp"

namespace nupi {

void Mixer::begin(std::uint32_t particle) {
  const auto names = mixture_.names_of(mixture_.items[particle]);
  inputs_.assign(names.begin(), names.end());
  events.clear();
  comparisons.clear();
  sequences_.clear();
  may_leave_garbage = false;
}

void Mixer::step(std::uint32_t particle, const Outcome& outcome, std::span<const std::uint32_t> received) {
  begin(particle);
  inputs_.insert(inputs_.end(), received.begin(), received.end());
  replace({particle}, outcome);
  start_sequels();
}

LabelId Mixer::meet(Meeting output, Meeting input) {
  output = unfold(shapes_, mixture_, output);
  input = unfold(shapes_, mixture_, input);
  begin(output.particle);
  const Particle& sender = mixture_.items[output.particle];
  const Particle& receiver = mixture_.items[input.particle];
  receiver_names_.clear();
  for (const std::uint32_t name : mixture_.names_of(receiver)) {
    const auto number = static_cast<std::uint32_t>(std::ranges::find(inputs_, name) - inputs_.begin());
    if (number == inputs_.size()) inputs_.push_back(name);
    receiver_names_.push_back(number);
  }
  const Outcome& outcome =
      steps_.together(*sender.shape, *output.offer, *receiver.shape, *input.offer, receiver_names_);
  replace({output.particle, input.particle}, outcome);
  start_sequels();
  return outcome.label;
}

void Mixer::replace(std::initializer_list<std::uint32_t> consumed, const Outcome& outcome) {
  for (const std::uint32_t index : consumed) {
    Particle& particle = mixture_.items[index];
    --particle.copies;
    if (particle.shape->header.in_sequence) sequences_.push_back(mixture_.names[particle.first]);
  }
  may_leave_garbage |= outcome.names_kept < inputs_.size();
  while (inputs_.size() < outcome.made.name_count) inputs_.push_back(mixture_.name_count++);
  constexpr std::size_t kFew = 8;
  const bool few = outcome.made.items.size() <= kFew;
  for (const Particle& made : outcome.made.items) {
    for (const std::uint32_t name : outcome.made.names_of(made)) mixture_.names.push_back(inputs_[name]);
    mixture_.add(*made.shape, made.copies);
    if (few) mixture_.merge_last(consumed);
  }
  if (!few) mixture_.merge_twins();
  events.insert(events.end(), outcome.events.begin(), outcome.events.end());
  for (const Comparison& comparison : outcome.comparisons) {
    Comparison& added = comparisons.emplace_back(comparison);
    for (Words* side : {&added.left, &added.right})
      renumber_holes(*side, [&](std::uint32_t name) { return inputs_[name]; });
  }
}

// Each `;` whose left side has ended starts its right side, which may end another's.
void Mixer::start_sequels() {
  // Only the parts of a fold can hold its inner names, which keeps the unwinding of a deep stack linear.
  std::uint32_t inner = kNone;
  std::uint32_t first_part = 0;
  while (!sequences_.empty()) {
    const std::uint32_t sequence = sequences_.back();
    sequences_.pop_back();
    std::uint32_t sequel = kNone;
    bool runs = false;
    for (std::uint32_t i = sequence == inner ? first_part : 0; i < mixture_.items.size() && !runs; ++i) {
      const Particle& particle = mixture_.items[i];
      const ShapeHeader& header = particle.shape->header;
      if (particle.copies == 0) continue;
      runs = header.in_sequence && mixture_.names[particle.first] == sequence;
      if ((header.kind == ShapeKind::Sequel || header.kind == ShapeKind::Fold) &&
          mixture_.names[particle.first + (header.in_sequence ? 1 : 0)] == sequence)
        sequel = i;
    }
    if (runs || sequel == kNone) continue;
    first_part = static_cast<std::uint32_t>(mixture_.items.size());
    sequel = unfold(shapes_, mixture_, sequel);
    const auto names = mixture_.names_of(mixture_.items[sequel]);
    inner = sequel >= first_part && mixture_.items[sequel].shape->header.in_sequence ? names[0] : kNone;
    inputs_.assign(names.begin(), names.end());
    replace({sequel}, steps_.alone(*mixture_.items[sequel].shape, Instant)[0]);
  }
}

}  // namespace nupi
