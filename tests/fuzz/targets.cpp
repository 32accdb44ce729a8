#include "fuzz/targets.hpp"

#include <array>

namespace nupi::fuzz {
namespace {

constexpr auto kDialectNames =
    std::to_array<std::string_view>({"mwb", "pifra", "ccs", "plantuml", "mermaid"});

template <std::size_t Index>
constexpr Target dialect_target() {
  return {kDialectNames[Index],
          [](std::string_view text) { return read_dialect(kDialectNames[Index], text); },
          [] { return dialect_seeds(kDialectNames[Index]); }};
}

constexpr auto kTargets = std::to_array<Target>({
    {"pi", read_pi, pi_seeds},
    {"flags", read_flag, flag_seeds},
    dialect_target<0>(),
    dialect_target<1>(),
    dialect_target<2>(),
    dialect_target<3>(),
    dialect_target<4>(),
    {"trace", read_trace, trace_seeds},
    {"folder", read_folder, folder_seeds},
    {"step", read_commands, command_seeds},
    {"lsp", read_messages, message_seeds},
});

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace nupi::fuzz
