#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "stepper/trace.hpp"

namespace nupi {
namespace {

using Object = nlohmann::json;

// What is wrong with one line.
class BadLine : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class T>
T field(const Object& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) throw BadLine(fmt::format("the field '{}' is missing", key));
  try {
    // The library would turn -1 or 0.5 into a count.
    if constexpr (std::unsigned_integral<T> && !std::same_as<T, bool>) {
      if (!found->is_number_unsigned() || found->get<std::uint64_t>() > std::numeric_limits<T>::max())
        throw BadLine(fmt::format("the field '{}' is not a count", key));
    }
    return found->get<T>();
  } catch (const Object::exception&) {
    throw BadLine(fmt::format("the field '{}' has the wrong type", key));
  }
}

bool has(const Object& object, const char* key) { return object.contains(key) && !object[key].is_null(); }

template <class T>
void read_if_there(const Object& object, const char* key, T& into) {
  if (has(object, key)) into = field<T>(object, key);
}

Object parse_object(const std::string& line) {
  Object object = Object::parse(line, nullptr, false);
  if (!object.is_object()) throw BadLine("this line is not one whole JSON object");
  return object;
}

TraceHeader parse_header(const std::string& line) {
  const Object object = Object::parse(line, nullptr, false);
  if (!has(object, "format") || object["format"] != "nupi-trace")
    throw BadLine(
        "this is not a trace: its first line should be a JSON object, in UTF-8, with the format nupi-trace");
  if (const auto version = field<std::uint64_t>(object, "version"); version != kTraceVersion)
    throw BadLine(
        fmt::format("this trace has version {}, but this nupi reads version {}", version, kTraceVersion));
  TraceHeader header;
  read_if_there(object, "model", header.model);
  read_if_there(object, "settings", header.settings);
  read_if_there(object, "with", header.with);
  read_if_there(object, "from", header.from);
  read_if_there(object, "seed", header.seed);
  read_if_there(object, "untimed", header.untimed);
  if (has(object, "main")) header.main = field<std::string>(object, "main");
  return header;
}

Role parse_role(const Object& record, const char* key) {
  if (!has(record, key)) throw BadLine(fmt::format("the field '{}' is missing", key));
  const Object& object = record[key];
  Role role{.definition = field<std::string>(object, "definition"),
            .prefix = field<std::string>(object, "prefix")};
  role.who = role.definition;
  read_if_there(object, "who", role.who);
  read_if_there(object, "file", role.file);
  read_if_there(object, "line", role.line);
  read_if_there(object, "column", role.column);
  read_if_there(object, "nth", role.nth);
  read_if_there(object, "variables", role.variables);
  read_if_there(object, "queued", role.queued);
  return role;
}

Record::Kind parse_kind(const std::string& name) {
  for (std::uint8_t kind = 0; kind <= static_cast<std::uint8_t>(Record::Kind::Add); ++kind) {
    if (name_of(Record::Kind{kind}) == name) return Record::Kind{kind};
  }
  throw BadLine(fmt::format("'{}' is no kind of record", name));
}

Time parse_clock(std::string_view text) {
  constexpr std::size_t kPlaces = 18;
  const auto digits = [](std::string_view part, std::int64_t& into) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), into);
    return error == std::errc() && end == part.end() && into >= 0;
  };
  Time time;
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos || text.size() - point - 1 != kPlaces ||
      !digits(text.substr(0, point), time.units) || !digits(text.substr(point + 1), time.parts) ||
      time > Time::never()) {
    throw BadLine("the field 'clock' is not a time with 18 decimal places");
  }
  return time;
}

Record parse_record(const Object& object) {
  Record record{.kind = parse_kind(field<std::string>(object, "kind")),
                .step = field<std::uint64_t>(object, "step"),
                .time = field<double>(object, "time")};
  if (has(object, "rate")) record.rate = field<double>(object, "rate");
  if (record.rate || record.kind == Record::Kind::Wait)
    record.clock = parse_clock(field<std::string>(object, "clock"));
  if (record.is_step()) record.actor = parse_role(object, "actor");
  if (record.kind == Record::Kind::Communication) record.partner = parse_role(object, "partner");
  if (record.sends()) record.channel = field<std::string>(object, "channel");
  if (record.kind == Record::Kind::Add) record.process = field<std::string>(object, "process");
  read_if_there(object, "values", record.values);
  read_if_there(object, "extruded", record.extruded);
  read_if_there(object, "across", record.across);
  read_if_there(object, "starts_loop", record.starts_loop);
  read_if_there(object, "by_environment", record.by_environment);
  read_if_there(object, "fails", record.fails);
  read_if_there(object, "notes", record.notes);
  if (record.kind == Record::Kind::Draw && record.values.size() != 1 && !record.fails)
    throw BadLine("a draw needs one value");
  return record;
}

}  // namespace

TraceReader::TraceReader(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
  if (!read_line()) throw TraceError(fmt::format("{}:1:1: error: this trace is empty", path.string()));
  try {
    header_ = parse_header(line_);
  } catch (const BadLine& error) {
    throw TraceError(fmt::format("{}: error: {}", place(), error.what()));
  }
}

bool TraceReader::read_line() {
  while (std::getline(file_, line_)) {
    ++line_number_;
    if (line_.find_first_not_of(" \t\r") != std::string::npos) return true;
  }
  if (file_.eof()) return false;
  throw TraceError(fmt::format("{}:{}:1: error: cannot read this trace: {}", path_.string(), line_number_ + 1,
                               std::generic_category().message(errno)));
}

std::optional<Record> TraceReader::next() {
  if (!read_line()) return std::nullopt;
  try {
    return parse_record(parse_object(line_));
  } catch (const BadLine& error) {
    throw TraceError(fmt::format("{}: error: {}", place(), error.what()));
  }
}

std::string TraceReader::place() const { return fmt::format("{}:{}:1", path_.string(), line_number_); }

}  // namespace nupi
