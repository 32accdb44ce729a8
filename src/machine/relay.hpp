#pragma once

#include "machine/machine.hpp"

namespace nupi {

// A machine's observer for as long as it lives. It hands all that it hears on to the one before it.
class Relay : public Observer {
 public:
  explicit Relay(Machine& machine) : machine_(machine), next_(std::exchange(machine.observer, this)) {}
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() override { machine_.observer = next_; }

  void stepping(const Step& step) override {
    if (next_ != nullptr) next_->stepping(step);
  }
  void sent(NameId channel, std::span<const Value> message) override {
    if (next_ != nullptr) next_->sent(channel, message);
  }
  void drew(Value value) override {
    if (next_ != nullptr) next_->drew(value);
  }
  void entered(DefinitionId definition, std::span<const Value> arguments) override {
    if (next_ != nullptr) next_->entered(definition, arguments);
  }
  void resuming(Frame frame) override {
    if (next_ != nullptr) next_->resuming(frame);
  }
  void made(Frame frame) override {
    if (next_ != nullptr) next_->made(frame);
  }
  void stepped() override {
    if (next_ != nullptr) next_->stepped();
  }

 protected:
  // For a relay that turns out to have nothing to hear, since any observer slows the machine.
  void stand_aside() { machine_.observer = next_; }
  [[nodiscard]] bool hands_on() const { return next_ != nullptr; }

  Machine& machine_;

 private:
  Observer* next_;
};

}  // namespace nupi
