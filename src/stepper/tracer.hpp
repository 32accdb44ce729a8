// Writes the trace of a run that is not stepped by hand.
#pragma once

#include "stepper/cast.hpp"
#include "stepper/recorder.hpp"
#include "stepper/trace.hpp"

namespace nupi {

// The machine's program must be compiled with `options_for_cast`. Every member may throw FileError.
class Tracer {
 public:
  Tracer(Machine& machine, const std::filesystem::path& path, const TraceHeader& header)
      : writer_(path, header),
        cast_(machine.program()),
        recorder_(machine, [this](const Record& record) { writer_.write(record); }),
        follower_(machine, cast_) {
    recorder_.narrator.who = [this, &machine](Frame frame) { return cast_.who(machine, frame); };
  }

  // In place of Machine::start.
  void start(DefinitionId definition) { follower_.start(definition); }

  // After an error, the trace ends with the step that failed, so that a replay meets the error too.
  void commit(const RunError* error = nullptr) {
    if (std::optional<Record> last = recorder_.unfinished(); last && error != nullptr) {
      last->notes.push_back(error->diagnostic.message);
      writer_.write(*last);
    }
    writer_.commit();
  }

 private:
  TraceWriter writer_;
  Cast cast_;
  Recorder recorder_;
  Follower follower_;
};

}  // namespace nupi
