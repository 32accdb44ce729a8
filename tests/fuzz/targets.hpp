// A fuzz target for each reader of outside text. `tests/fuzz/run` drives them with libFuzzer.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nupi::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  std::string_view name;
  // Whether the input was accepted. Any exception that escapes is a fault, as is a crash.
  bool (*read)(std::string_view input);
  Seeds (*seeds)();
};

std::span<const Target> targets();

// In models.cpp
bool read_pi(std::string_view text);
Seeds pi_seeds();
bool read_dialect(std::string_view dialect, std::string_view text);
Seeds dialect_seeds(std::string_view dialect);

// In flags.cpp
bool read_flag(std::string_view text);
Seeds flag_seeds();

// In sessions.cpp
bool read_trace(std::string_view text);
Seeds trace_seeds();
bool read_commands(std::string_view text);
Seeds command_seeds();

// In folders.cpp
bool read_folder(std::string_view bytes);
Seeds folder_seeds();

// In messages.cpp
bool read_messages(std::string_view text);
Seeds message_seeds();

}  // namespace nupi::fuzz
