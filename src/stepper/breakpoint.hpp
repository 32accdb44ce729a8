// What stops a run of random steps.
#pragma once

#include "stepper/filter.hpp"

namespace nupi {

// A definition that is called, a channel that is used, or a line whose prefix takes part in a step.
class Breakpoint {
 public:
  // `Eat(2)`, `up[_]`, `12` or `agent.pi:12`; `def=` or `chan=` settles a name that is both. Throws Refusal.
  Breakpoint(const Program& program, std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }
  // "a call of Eat(2)"
  [[nodiscard]] std::string meaning() const;

 private:
  friend class BreakpointWatcher;
  enum class Kind : std::uint8_t { Definition, Channel, Line };

  void set_line(const Program& program, std::string_view file, std::uint32_t line);
  [[nodiscard]] bool holds(const Program& program, ProcessId prefix) const;

  std::string text_;
  Kind kind_ = Kind::Channel;
  TextShape shape_;
  // By path and number, so that it outlives a reload.
  std::string file_;
  std::uint32_t line_ = 0;
};

// Notes the first breakpoint that a machine's steps come to.
class BreakpointWatcher : public Relay {
 public:
  BreakpointWatcher(Machine& machine, std::span<const Breakpoint> breakpoints)
      : Relay(machine), breakpoints_(breakpoints) {}

  const Breakpoint* hit = nullptr;

  void stepping(const Step& step) override;
  void sent(NameId channel, std::span<const Value> message) override;
  void entered(DefinitionId definition, std::span<const Value> arguments) override;

 private:
  template <class Test>
  void check(Breakpoint::Kind kind, const Test& test);

  std::span<const Breakpoint> breakpoints_;
};

}  // namespace nupi
