// Hears one step, and tells its label and the watches that it matched.
#pragma once

#include "space/universe.hpp"

namespace nupi {

class EventWatcher : public Observer {
 public:
  explicit EventWatcher(Universe& universe);

  // Becomes the machine's observer, and forgets the last step.
  void listen(Machine& machine);
  // A step on a public or observed channel is labelled with its message, and any other is silent.
  [[nodiscard]] LabelId label() const { return label_; }
  std::vector<WatchId> events();

  void sent(NameId channel, std::span<const Value> message) override;
  void entered(DefinitionId definition, std::span<const Value> arguments) override;

 private:
  Universe& universe_;
  const Machine* machine_ = nullptr;
  std::vector<WatchId> event_watches_;
  LabelId label_ = kSilentLabel;
  std::vector<WatchId> events_;
  std::string text_;
};

}  // namespace nupi
