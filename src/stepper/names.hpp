// The names that values and waiting processes hold, and what a process is called.
#pragma once

#include "machine/machine.hpp"

namespace nupi {

// Appends the private names in a value that `names` does not have yet.
void add_private_names(const Heap& heap, Value value, std::vector<NameId>& names);

// Those in a frame's variables.
std::vector<NameId> private_names_of(const Machine& machine, Frame frame);

// The channel of an input or an output.
std::optional<NameId> channel_of(const Machine& machine, Party party);

// The value of a variable, if the frame holds it.
std::optional<Value> value_in(const Machine& machine, Frame frame, BinderId variable);

// "Fork(2)"
std::string call_text(const Machine& machine, DefinitionId definition, std::span<const Value> arguments);
// The same for the definition that a frame waits in, with `_` for each argument that it no longer holds.
std::string call_text(const Machine& machine, Frame frame);

}  // namespace nupi
