#include "stepper/record.hpp"

#include <fmt/format.h>

#include <array>

#include "stepper/shape.hpp"

namespace nupi {
namespace {

void append(std::string& out, const auto&... parts) { ((out += parts), ...); }

// A record holds whole values, but a sentence should fit a line or two.
std::string listed(const std::vector<std::string>& texts) {
  constexpr std::size_t kLongest = 160;
  std::string list;
  for (const std::string& text : texts) append(list, &text == texts.data() ? "" : ", ", text);
  return cut_short(std::move(list), kLongest);
}

// A test keeps time by timers of its own, which then signal to it.
bool is_timekeeping(const Record& record) {
  return record.actor.who == kTheTest &&
         (record.kind == Record::Kind::Timer || record.partner.who == kTheTest);
}

void append_action(std::string& out, const Record& record) {
  const std::string values = record.fails && record.values.empty() ? "?" : listed(record.values);
  const std::string_view prefix = record.actor.prefix;
  if (is_timekeeping(record)) {
    out += record.sends() ? "checks its clock" : "lets time pass";
  } else if (record.kind == Record::Kind::Communication) {
    append(out, values.empty() ? "signals" : "sends ", values, values.empty() ? " " : " to ",
           record.across > 0 ? "another copy of " : "", abridged(record.partner.who), " on ", record.channel);
  } else if (record.kind == Record::Kind::Output && record.channel == "print") {
    append(out, "prints ", values.empty() ? "an empty line" : "", values);
  } else if (record.kind == Record::Kind::Output) {
    append(out, "outputs ", label_of(record));
  } else if (record.kind == Record::Kind::Timer) {
    append(out, "ends its wait ", prefix);
  } else if (record.kind == Record::Kind::Draw) {
    append(out, "draws ", prefix.substr(prefix.find(' ') + 1), values.empty() ? "" : " and gets ", values);
  } else {
    out += "takes a silent step";
  }
}

std::string_view file_name(const Role& role) {
  return std::string_view(role.file).substr(role.file.rfind('/') + 1);
}

}  // namespace

std::string_view name_of(Record::Kind kind) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"communication", "output", "tau", "timer", "draw", "wait", "add"});
  return kNames[static_cast<std::size_t>(kind)];
}

std::string label_of(const Record& record) {
  if (is_timekeeping(record)) return "clock";
  if (record.sends()) return record.channel + '<' + listed(record.values) + '>';
  if (record.kind == Record::Kind::Draw && !record.values.empty()) return "draw " + listed(record.values);
  return record.is_step() ? record.actor.prefix : sentence_of(record);
}

std::string sentence_of(const Record& record) {
  constexpr std::size_t kUsualLength = 120;
  if (record.kind == Record::Kind::Wait) return fmt::format("time passes until {}", record.time);
  if (record.kind == Record::Kind::Add)
    return record.by_environment ? "the environment gets ready" : "added " + record.process;
  std::string text;
  text.reserve(kUsualLength);
  append(text, abridged(record.actor.who), ' ');
  append_action(text, record);
  if (record.rate) text += fmt::format(" at rate {:g}", *record.rate);
  if (!record.extruded.empty()) append(text, ", extruding the scope of ", listed(record.extruded));
  return text;
}

std::string places_of(const Record& record) {
  if (!record.is_step()) return "";
  const bool paired = record.kind == Record::Kind::Communication;
  const bool from_outside = paired && record.actor.who == kTheEnvironment;
  const Role& first = from_outside ? record.partner : record.actor;
  std::string text;
  append(text, file_name(first), ':', fmt::to_string(first.line));
  if (!paired || from_outside || record.partner.who == kTheEnvironment) return text;
  text += " -> ";
  if (record.partner.file != record.actor.file) append(text, file_name(record.partner), ':');
  text += fmt::to_string(record.partner.line);
  return text;
}

std::string text_of(const Record& record) {
  std::string text = sentence_of(record);
  if (record.is_step()) append(text, "  (", places_of(record), ')');
  return text;
}

}  // namespace nupi
