// The names that values and waiting processes hold, and what a process is called.
#pragma once

#include "machine/machine.hpp"

namespace nupi {

// The private names in some values, each once, leaving out those whose serial number is below `from`.
std::vector<NameId> private_names_in(const Heap& heap, std::span<const Value> values, std::uint64_t from = 1);

// The channel of an input or an output.
std::optional<NameId> channel_of(const Machine& machine, Party party);

// The value of a variable, if the frame holds it.
std::optional<Value> value_in(const Machine& machine, Frame frame, BinderId variable);

// "Fork". The definitions that a test becomes have names that nobody wrote, so those are put in words.
std::string_view title_of(const Program& program, DefinitionId definition);
// "Fork(2)"
std::string call_text(const Machine& machine, DefinitionId definition, std::span<const Value> arguments);
// The same for the definition that a frame waits in, with `_` for each argument that it no longer holds.
std::string call_text(const Machine& machine, Frame frame);

}  // namespace nupi
