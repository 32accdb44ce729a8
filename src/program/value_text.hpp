// Values as people read them.
#pragma once

#include <functional>
#include <string>

#include "program/heap.hpp"

namespace nupi {

// Gives the text of a private name, for callers that need other than "name#serial".
using PrivateNamer = std::function<std::string(NameId)>;

// Appends the value as it would be written in a model.
void append_value(std::string& out, const Heap& heap, Value value, const PrivateNamer& namer = {});

std::string value_text(const Heap& heap, Value value, const PrivateNamer& namer = {});

// The same, cut short with "..." where it would fill more than a line.
std::string brief_text(const Heap& heap, Value value);

// For errors: "the number 3", "the name a".
std::string describe(const Heap& heap, Value value);

// Throws "<what> needs <wanted>, but got <value>".
[[noreturn]] void wrong_kind(const Heap& heap, std::string_view what, std::string_view wanted, Value value);

}  // namespace nupi
