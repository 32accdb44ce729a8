#include "stepper/trace.hpp"

namespace nupi {

Json to_json(const TraceHeader& header) {
  Json object;
  object.set("format", "nupi-trace")
      .set("version", kTraceVersion)
      .set("model", header.model)
      .set("settings", header.settings)
      .set("with", header.with)
      .set("main", header.main)
      .set("seed", header.seed)
      .set("untimed", header.untimed);
  if (!header.from.empty()) object.set("from", header.from);
  return object;
}

TraceWriter::TraceWriter(const std::filesystem::path& path, const TraceHeader& header) : file_(path) {
  file_.write(to_json(header).dump() + '\n');
}

}  // namespace nupi
