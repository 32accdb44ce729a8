// Standard output, standard error and Ctrl-C.
#pragma once

#include <atomic>
#include <cstdio>
#include <string_view>

#include "support/json.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi::cli {

// Results, buffered, from one thread. These throw Exit if the write fails, with no message for a closed pipe.
void write_out(std::string_view text);
void write_json(const Json& object);
void flush_out();

// Progress, warnings and summaries. They follow the results so far, even when both go to one file.
void write_err(std::string_view text);

bool is_terminal(std::FILE* stream);
// On a terminal, unless NO_COLOR is set.
bool wants_colour(std::FILE* stream);

// To standard error.
void print_diagnostics(const Diagnostics& diagnostics, const Sources& sources);
Json to_json(const Diagnostic& diagnostic, const Sources& sources);
Json to_json(const Diagnostics& diagnostics, const Sources& sources);

// From now on Ctrl-C only sets this flag, which the command may clear. While it is set, another one kills.
std::atomic<bool>& catch_interrupt();

}  // namespace nupi::cli
