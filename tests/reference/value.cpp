#include "reference/value.hpp"

#include <fmt/core.h>

#include <cmath>

namespace nupi::reference {
namespace {

using Kind = Value::Kind;

const Value* expect(const Value& value, Kind kind) {
  if (value.kind != kind) throw Fault("a value of the wrong kind");
  return &value;
}

std::string write_all(const Values& values, const Spelling& spell) {
  std::string text;
  for (const Value& value : values) text += (text.empty() ? "" : ", ") + write(value, spell);
  return text;
}

}  // namespace

bool Value::operator==(const Value& other) const = default;

Value integer(std::int64_t value) { return {.integer = value}; }
Value boolean(bool value) { return {.kind = Kind::Boolean, .integer = value ? 1 : 0}; }
Value list(Values items) { return {.kind = Kind::List, .items = std::move(items)}; }

Value number(double value) {
  if (!std::isfinite(value)) throw Fault("no finite number");
  if (value == std::floor(value) && std::abs(value) < 0x1p63)
    return integer(static_cast<std::int64_t>(value));
  return {.kind = Kind::Real, .real = value};
}

std::int64_t as_integer(const Value& value) { return expect(value, Kind::Integer)->integer; }
bool as_boolean(const Value& value) { return expect(value, Kind::Boolean)->integer != 0; }
const Values& as_list(const Value& value) { return expect(value, Kind::List)->items; }

double as_number(const Value& value) {
  return value.kind == Kind::Real ? value.real : static_cast<double>(as_integer(value));
}

const Value& root_name(const Value& channel) {
  if (channel.kind == Kind::Indexed) return root_name(channel.items[0]);
  return *expect(channel, channel.kind == Kind::Private ? Kind::Private : Kind::Public);
}

void collect_private_names(const Value& value, std::set<PrivateName>& names) {
  if (value.kind == Kind::Private) names.insert(value.integer);
  for (const Value& item : value.items) collect_private_names(item, names);
}

std::string write(const Value& value, const Spelling& spell) {
  switch (value.kind) {
    case Kind::Integer: return std::to_string(value.integer);
    case Kind::Real: return fmt::format("{}", value.real);
    case Kind::Boolean: return value.integer != 0 ? "true" : "false";
    case Kind::Text: return fmt::format("{:?}", value.text);
    case Kind::List: return "[" + write_all(value.items, spell) + "]";
    case Kind::Public: return value.text;
    case Kind::Private: return spell(value);
    case Kind::Indexed: return write(value.items[0], spell) + "[" + write(value.items[1], spell) + "]";
  }
  return {};
}

std::string log_line(const Value& channel, const Values& values) {
  const Spelling spell = [](const Value& name) { return name.text + "#"; };
  if (channel.text != "print") return write(channel, spell) + "<" + write_all(values, spell) + ">";
  std::string line;
  for (const Value& value : values) {
    if (&value != values.data()) line += ' ';
    line += value.kind == Kind::Text ? value.text : write(value, spell);
  }
  return line;
}

}  // namespace nupi::reference
