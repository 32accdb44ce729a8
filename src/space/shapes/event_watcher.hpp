// Hears one step, and tells its label and the watches that it matched.
#pragma once

#include "space/shapes/particles.hpp"

namespace nupi {

// A step is labelled with its message, or with its `step_key`.
enum class Labelling : std::uint8_t { ByMessage, ByParties };

// A hash of who takes a step. It is the same in any machine, whatever the time and the private names are.
LabelId step_key(const Machine& machine, const Step& step);

class EventWatcher : public Observer {
 public:
  // `names` numbers the holes of what is heard for an environment.
  explicit EventWatcher(Universe& universe, NameMap* names = nullptr,
                        Labelling labelling = Labelling::ByMessage);

  // See Outcome.
  Words message;
  std::vector<Comparison> comparisons;

  // Becomes the machine's observer, and forgets the last step.
  void listen(Machine& machine);
  // A step on a public or observed channel is labelled with its message, and any other is silent.
  [[nodiscard]] LabelId label() const { return label_; }
  std::vector<WatchId> events();

  void stepping(const Step& step) override;
  void sent(NameId channel, std::span<const Value> values) override;
  void compared(const Instruction& comparison, Value left, Value right) override;
  void entered(DefinitionId definition, std::span<const Value> arguments) override;

 private:
  void append(Value value, Words& words);

  Universe& universe_;
  NameMap* names_;
  Labelling labelling_;
  const Machine* machine_ = nullptr;
  std::vector<WatchId> event_watches_;
  LabelId label_ = kSilentLabel;
  std::vector<WatchId> events_;
  std::string text_;
};

}  // namespace nupi
