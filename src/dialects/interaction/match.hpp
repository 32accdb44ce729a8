// Runs one rule of a diagram's grammar on one line.
#pragma once

#include <optional>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>

#include "grammar/diagram.hpp"

namespace nupi::uml {

using grammar::diagram::Field;

// Each is a part of the line, or empty.
struct Fields {
  std::array<std::string_view, static_cast<std::size_t>(Field::Count)> parts;

  std::string_view operator[](Field field) const { return parts[static_cast<std::size_t>(field)]; }
};

template <class Rule>
struct Capture : tao::pegtl::nothing<Rule> {};

template <Field Which, class... Rules>
struct Capture<grammar::diagram::field<Which, Rules...>> {
  template <class Input>
  static void apply(const Input& in, Fields& fields) {
    fields.parts[static_cast<std::size_t>(Which)] = in.string_view();
  }
};

// The rule must match at the start of the line.
template <class Rule>
std::optional<Fields> match(std::string_view line) {
  namespace peg = tao::pegtl;
  peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf, const char*> in(line.data(), line.size(), "");
  Fields fields;
  if (!peg::parse<Rule, Capture>(in, fields)) return std::nullopt;
  return fields;
}

}  // namespace nupi::uml
