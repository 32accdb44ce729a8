#include "stepper/trace.hpp"

#include <fmt/compile.h>

namespace nupi {
namespace {

// Writes a record straight as text. Building it as a Json value first would take most of a traced step.
class RecordWriter {
 public:
  explicit RecordWriter(std::string& out) : out_(out) {}

  void write(const Record& record) {
    out_ += "{\"step\":";
    write(record.step);
    field("time", record.time);
    field("kind", name_of(record.kind));
    field("text", text_of(record));
    if (record.sends()) field("channel", record.channel);
    if (record.sends() || record.kind == Record::Kind::Draw) field("values", record.values);
    if (!record.extruded.empty()) field("extruded", record.extruded);
    if (record.rate) field("rate", *record.rate);
    if (record.rate || record.kind == Record::Kind::Wait)
      field("clock", fmt::format("{}.{:018}", record.clock.units, record.clock.parts));
    if (record.is_step()) field("actor", record.actor);
    if (record.kind == Record::Kind::Communication) field("partner", record.partner);
    if (record.across > 0) field("across", record.across);
    if (record.kind == Record::Kind::Add) field("process", record.process);
    if (record.by_environment) field("by_environment", true);
    if (record.fails) field("fails", true);
    if (record.starts_loop) field("starts_loop", true);
    if (!record.notes.empty()) field("notes", record.notes);
    out_ += '}';
  }

 private:
  void write(const Role& role) {
    out_ += "{\"who\":";
    write(role.who);
    field("definition", role.definition);
    field("file", role.file);
    field("line", role.line);
    field("column", role.column);
    field("prefix", role.prefix);
    field("nth", role.nth);
    field("variables", role.variables);
    field("queued", role.queued);
    out_ += '}';
  }
  void write(std::string_view text) { append_json_text(out_, text); }
  void write(const std::pair<std::string, std::string>& variable) {
    write_list(std::array<std::string_view, 2>{variable.first, variable.second});
  }
  template <class Item>
  void write(const std::vector<Item>& items) {
    write_list(items);
  }
  template <class Scalar>
    requires std::is_arithmetic_v<Scalar>
  void write(Scalar scalar) {
    std::array<char, 32> text;
    const char* const end = fmt::format_to(text.data(), FMT_COMPILE("{}"), scalar);
    out_.append(text.data(), static_cast<std::size_t>(end - text.data()));
  }

  void write_list(const auto& items) {
    out_ += '[';
    for (const auto& item : items) {
      if (&item != items.data()) out_ += ',';
      write(item);
    }
    out_ += ']';
  }
  void field(std::string_view key, const auto& value) {
    out_ += ',';
    out_ += '"';
    out_ += key;
    out_ += '"';
    out_ += ':';
    write(value);
  }

  std::string& out_;
};

}  // namespace

void append_line(std::string& out, const Record& record) {
  RecordWriter(out).write(record);
  out += '\n';
}

Json to_json(const Record& record) {
  std::string line;
  append_line(line, record);
  return Json::parse(line);
}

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

void TraceWriter::write(const Record& record) {
  constexpr std::size_t kBlock = std::size_t{64} << 10U;
  append_line(lines_, record);
  if (lines_.size() < kBlock) return;
  file_.write(lines_);
  lines_.clear();
}

void TraceWriter::commit() {
  file_.write(std::exchange(lines_, {}));
  file_.commit();
}

}  // namespace nupi
