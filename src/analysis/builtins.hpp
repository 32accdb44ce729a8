// The functions that every model may call. A model's own function of the same name comes first.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace nupi {

enum class Builtin : std::uint8_t {
  Len,
  Contains,
  Sort,
  Reverse,
  Head,
  Tail,
  Take,
  Drop,
  Remove,
  Sum,
  Min,
  Max,
  Abs,
  Floor,
  Ceil,
  Round,
  Sqrt,
  Exp,
  Log,
  Pow,
  Sin,
  Cos,
};

struct BuiltinSignature {
  std::string_view name;
  std::uint32_t least_arguments = 1;
  std::uint32_t most_arguments = 1;
};

// In the order of Builtin.
inline constexpr auto kBuiltins = std::to_array<BuiltinSignature>({
    {"len"},
    {"contains", 2, 2},
    {"sort"},
    {"reverse"},
    {"head"},
    {"tail"},
    {"take", 2, 2},
    {"drop", 2, 2},
    {"remove", 2, 2},
    {"sum"},
    {"min", 1, UINT32_MAX},
    {"max", 1, UINT32_MAX},
    {"abs"},
    {"floor"},
    {"ceil"},
    {"round"},
    {"sqrt"},
    {"exp"},
    {"log"},
    {"pow", 2, 2},
    {"sin"},
    {"cos"},
});

}  // namespace nupi
