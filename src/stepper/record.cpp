#include "stepper/record.hpp"

#include <fmt/format.h>

#include <array>
#include <filesystem>

#include "stepper/shape.hpp"

namespace nupi {
namespace {

// A record holds whole values, but a sentence should fit a line or two.
std::string listed(const std::vector<std::string>& texts) {
  constexpr std::size_t kLongest = 160;
  return cut_short(fmt::format("{}", fmt::join(texts, ", ")), kLongest);
}

std::string action_of(const Record& record) {
  const std::string values = record.fails && record.values.empty() ? "?" : listed(record.values);
  switch (record.kind) {
    case Record::Kind::Communication:
      return fmt::format("{} {}{} on {}", values.empty() ? "signals" : fmt::format("sends {} to", values),
                         record.across > 0 ? "another copy of " : "", abridged(record.partner.who),
                         record.channel);
    case Record::Kind::Output:
      if (record.channel == "print") return values.empty() ? "prints an empty line" : "prints " + values;
      return "outputs " + label_of(record);
    case Record::Kind::Timer: return "ends its wait " + record.actor.prefix;
    case Record::Kind::Draw: {
      const std::string& prefix = record.actor.prefix;
      return fmt::format("draws {}{}", prefix.substr(prefix.find(' ') + 1),
                         values.empty() ? "" : " and gets " + values);
    }
    default: return "takes a silent step";
  }
}

std::string file_name(const Role& role) { return std::filesystem::path(role.file).filename().string(); }

Json to_json(const Role& role) {
  Json variables = Json::array();
  for (const auto& [name, value] : role.variables) variables.push(std::vector{name, value});
  Json object;
  object.set("who", role.who)
      .set("definition", role.definition)
      .set("file", role.file)
      .set("line", role.line)
      .set("column", role.column)
      .set("prefix", role.prefix)
      .set("nth", role.nth)
      .set("variables", std::move(variables))
      .set("queued", role.queued);
  return object;
}

}  // namespace

std::string_view name_of(Record::Kind kind) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"communication", "output", "tau", "timer", "draw", "wait", "add"});
  return kNames[static_cast<std::size_t>(kind)];
}

std::string label_of(const Record& record) {
  if (record.sends()) return fmt::format("{}<{}>", record.channel, listed(record.values));
  if (record.kind == Record::Kind::Draw && !record.values.empty()) return "draw " + listed(record.values);
  return record.is_step() ? record.actor.prefix : sentence_of(record);
}

std::string sentence_of(const Record& record) {
  if (record.kind == Record::Kind::Wait) return fmt::format("time passes until {}", record.time);
  if (record.kind == Record::Kind::Add)
    return record.by_environment ? "the environment gets ready" : "added " + record.process;
  std::string text = fmt::format("{} {}", abridged(record.actor.who), action_of(record));
  if (record.rate) text += fmt::format(" at rate {:g}", *record.rate);
  if (!record.extruded.empty()) text += ", extruding the scope of " + listed(record.extruded);
  return text;
}

std::string places_of(const Record& record) {
  if (!record.is_step()) return "";
  const bool paired = record.kind == Record::Kind::Communication;
  const bool from_outside = paired && record.actor.who == kTheEnvironment;
  const Role& first = from_outside ? record.partner : record.actor;
  std::string text = fmt::format("{}:{}", file_name(first), first.line);
  if (!paired || from_outside || record.partner.who == kTheEnvironment) return text;
  const bool same_file = record.partner.file == record.actor.file;
  return fmt::format("{} -> {}{}", text, same_file ? "" : file_name(record.partner) + ":",
                     record.partner.line);
}

std::string text_of(const Record& record) {
  return record.is_step() ? fmt::format("{}  ({})", sentence_of(record), places_of(record))
                          : sentence_of(record);
}

Json to_json(const Record& record) {
  Json object;
  object.set("step", record.step).set("time", record.time).set("kind", name_of(record.kind));
  object.set("text", text_of(record));
  if (record.sends()) object.set("channel", record.channel);
  if (record.sends() || record.kind == Record::Kind::Draw) object.set("values", record.values);
  if (!record.extruded.empty()) object.set("extruded", record.extruded);
  if (record.rate) object.set("rate", *record.rate);
  if (record.rate || record.kind == Record::Kind::Wait)
    object.set("clock", fmt::format("{}.{:018}", record.clock.units, record.clock.parts));
  if (record.is_step()) object.set("actor", to_json(record.actor));
  if (record.kind == Record::Kind::Communication) object.set("partner", to_json(record.partner));
  if (record.across > 0) object.set("across", record.across);
  if (record.kind == Record::Kind::Add) object.set("process", record.process);
  if (record.by_environment) object.set("by_environment", true);
  if (record.fails) object.set("fails", true);
  if (record.starts_loop) object.set("starts_loop", true);
  if (!record.notes.empty()) object.set("notes", record.notes);
  return object;
}

}  // namespace nupi
