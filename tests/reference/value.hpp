// The reference's values: plain trees, with no sharing or packing.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace nupi::reference {

// The model made a run-time error.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The model is too large for the reference, or has no finite state graph.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using PrivateName = std::int64_t;

struct Value {
  enum class Kind : std::uint8_t { Integer, Real, Boolean, Text, List, Public, Private, Indexed };

  Kind kind = Kind::Integer;
  std::int64_t integer = 0;  // Also a Boolean, or the PrivateName.
  double real = 0;           // Also the rate of a name, or kInstant.
  std::string text;          // Also the source spelling of a name.
  std::vector<Value> items;  // A List's items, or the x and e of x[e].

  bool operator==(const Value& other) const;
};

using Values = std::vector<Value>;

inline constexpr double kInstant = -1;  // In place of a rate.

Value integer(std::int64_t value);
Value number(double value);  // An Integer if it is whole.
Value boolean(bool value);
Value list(Values items);

// These throw a Fault for a value of another kind.
std::int64_t as_integer(const Value& value);
double as_number(const Value& value);
bool as_boolean(const Value& value);
const Values& as_list(const Value& value);
const Value& root_name(const Value& channel);  // The x of x[e][f].

void collect_private_names(const Value& value, std::set<PrivateName>& names);

using Spelling = std::function<std::string(const Value& private_name)>;

// Different values give different texts, if `spell` tells private names apart.
std::string write(const Value& value, const Spelling& spell);

// The line that an observed output logs. A private name has no number here: it is `name#`.
std::string log_line(const Value& channel, const Values& values);

}  // namespace nupi::reference
