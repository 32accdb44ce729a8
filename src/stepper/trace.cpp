#include "stepper/trace.hpp"

namespace nupi {

TraceWriter::TraceWriter(const std::filesystem::path& path, const TraceHeader& header) : file_(path) {
  Json object;
  object.set("format", "nupi-trace")
      .set("version", kTraceVersion)
      .set("model", header.model)
      .set("settings", header.settings)
      .set("with", header.with)
      .set("main", header.main)
      .set("seed", header.seed)
      .set("untimed", header.untimed);
  file_.write(object.dump() + '\n');
}

}  // namespace nupi
