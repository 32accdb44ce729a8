// One state of a run, to be looked at: a copy of the world without its garbage.
#pragma once

#include "stepper/history.hpp"

namespace nupi {

class Scene {
 public:
  // A process as people count them: a choice or a replication is one, and so is the right side of a `;`.
  struct Process {
    Frame frame = kNoFrame;     // The one that stands for it.
    ScopeId scope = kTopScope;  // Its unit or its sequence, if it is one.
    ScopeId home = kTopScope;   // The sequence whose left side it is part of.
    std::uint32_t copies = 1;
    bool at_rest = false;
  };

  explicit Scene(World world);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  // Its moves hold for the world too.
  [[nodiscard]] const Machine& machine() const { return world_.machine; }
  [[nodiscard]] const Soup& soup() const { return world_.machine.soup(); }
  [[nodiscard]] const Heap& heap() const { return world_.machine.heap(); }
  // The same heap, for making values that only this scene will see.
  [[nodiscard]] Heap& scratch() const { return world_.machine.heap(); }
  [[nodiscard]] const Program& program() const { return world_.machine.program(); }
  [[nodiscard]] const Cast& cast() const { return world_.cast; }

  // In source order.
  [[nodiscard]] const std::vector<Process>& processes() const;
  // Those that the other scene does not have.
  [[nodiscard]] std::vector<Process> not_in(const Scene& other) const;
  [[nodiscard]] const Tag& tag(Frame frame) const { return cast().tag(soup(), frame); }
  [[nodiscard]] std::string who(Frame frame) const { return cast().who(machine(), frame); }
  [[nodiscard]] Span span(Frame frame) const { return program().span_of(soup().frames.site(frame).term); }
  [[nodiscard]] std::vector<Frame> frames(const Process& process) const;
  [[nodiscard]] std::vector<Party> offers(const Process& process) const;
  // Those in a frame's variables. One may come more than once.
  [[nodiscard]] std::vector<NameId> private_names(Frame frame) const;

  [[nodiscard]] Record preview(const Move& move) const {
    return world_.narrator.preview(world_.machine, move);
  }
  // Some values that a move's draw can give; none if it is no draw, or has too many to list.
  [[nodiscard]] std::vector<std::string> draw_values(const Move& move) const;

  // The spelling of a private name in .pi text: r_3 for r#3, with primes if the model has that name.
  [[nodiscard]] std::string spelling(NameId name) const;

 private:
  void sort(std::vector<Process>& processes) const;

  mutable World world_;  // Previews use its heap.
  // A step looks at the few that have changed, so all are sorted only when all are asked for.
  mutable std::vector<Process> processes_;
  mutable bool sorted_ = false;
  // By a value's bits, since thousands of processes may share one long list.
  mutable std::unordered_map<std::uint64_t, std::vector<NameId>> private_names_;
};

}  // namespace nupi
