// Puts processes into a machine as they were found in another, without running the code that made them.
#pragma once

#include "machine/machine.hpp"

namespace nupi {

class Restorer {
 public:
  // What a branch waits on: the channel of its port, or a timer.
  struct Subject {
    Value channel;
    std::optional<Time> time_left;
  };

  explicit Restorer(Machine& machine) : machine_(machine) {}

  void set_time(Time time) { machine_.time_ = time; }
  NameId add_name(std::optional<double> rate);
  // A sequence that stands in for one whose other parts are not here, and so never ends.
  ScopeId add_stand_in();
  // Where the following processes and scopes go.
  void set_home(ScopeId sequence) { machine_.home_ = sequence; }

  Frame add_process(SiteId site, std::span<const Value> variables, std::span<const Subject> subjects);
  // A choice or a group has no site. The names that are added inside a replication are its copy's own.
  void open(ScopeKind kind, SiteId site, std::span<const Value> variables);
  // For the replication just opened: Scope::clock.
  void set_clock(double now) { machine_.nursery_.note_clock(now); }
  void close();
  // Starts the right side of a `;`. It throws as a step does.
  void start_sequel(SiteId site, std::span<const Value> variables);
  // Tries a waiting match again, in place of adding it. It throws as a step does.
  void retry_match(SiteId site, std::span<const Value> variables);
  // Call this before the machine is asked for its steps.
  void finish() { machine_.soup_.ports.refresh(); }

 private:
  Machine& machine_;
};

}  // namespace nupi
