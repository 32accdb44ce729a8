#include "space/universe.hpp"

namespace nupi {

Universe::Universe(std::shared_ptr<const Program> compiled, std::vector<Watch> watched, bool is_untimed,
                   Limits machine_limits)
    : program(std::move(compiled)),
      watches(std::move(watched)),
      untimed(is_untimed),
      limits(machine_limits),
      clocked(program->reads_now && !untimed),
      has_agendas(!untimed && !clocked &&
                  std::ranges::count(program->branches, BranchKind::After, &Branch::kind) > 0),
      has_events(std::ranges::any_of(watches, &Watch::is_event)) {
  labels.intern(std::as_bytes(std::span(std::string_view("tau"))));
  rests.intern(Interner::Bytes());
  agendas.intern(Interner::Bytes());
}

Machine Universe::new_machine() const {
  Machine machine(program, 1, limits);
  machine.untimed = untimed;
  return machine;
}

std::string_view Universe::label(LabelId id) const {
  return {reinterpret_cast<const char*>(labels[id].data()), labels[id].size()};
}

std::size_t Universe::bytes() const {
  return shapes.bytes() + channels.bytes() + labels.bytes() + wirings.bytes() + molecules.bytes() +
         rests.bytes() + agendas.bytes();
}

void Universe::tidy() {
  for (Interner* table : {&shapes, &channels, &labels, &wirings, &molecules, &rests, &agendas}) table->tidy();
}

}  // namespace nupi
