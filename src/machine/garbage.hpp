// The collector of values, names and processes that nothing can ever reach.
#pragma once

#include "machine/soup.hpp"

namespace nupi {

// Mark and sweep. The owner first marks the values that it holds itself, with `found` as the heap's list.
class Collector {
 public:
  Collector(Soup& soup, Heap& heap) : soup_(soup), heap_(heap) {}

  Buffer<NameId> found;  // Private names that are marked, but whose ports have not been visited.

  void mark_variables(Frame frame);
  // Between steps: removes each process at rest whose channels no kept process can come to know.
  void collect_processes();
  // Within a step, when scopes are half built: keeps every process.
  void collect_values();

 private:
  void keep_roots();
  void keep_port(NameId port);
  void keep_process(Frame frame);
  void keep_unit(ScopeId unit);
  void mark_process(Frame frame);
  void await_parts(NameId port);
  void follow_found();
  void remove_processes(NameId port);
  void sweep();

  Soup& soup_;
  Heap& heap_;
  std::vector<bool> kept_frames_;
  // An indexed channel can be made by whoever holds its private parts. Each such port waits, in a list, for
  // one part that is not yet marked.
  std::vector<NameId> first_waiting_;
  std::vector<NameId> next_waiting_;
};

}  // namespace nupi
