// A loaded model: its files joined, its overrides applied and every name resolved.
#pragma once

#include <vector>

#include "analysis/blocks/blocks.hpp"
#include "syntax/declaration.hpp"

namespace nupi {

using DefinitionId = std::uint32_t;

// The terms that these declarations reach hold no Identifier, Apply or CallOrInput, and every call has the
// right arity. `terms` also keeps nodes that nothing reaches, such as overridden bodies.
struct Model {
  Sources sources;
  Terms terms;
  std::vector<Definition> definitions;
  std::vector<Function> functions;
  std::vector<Param> params;       // Each comes after those that it needs, through functions too.
  std::vector<Observed> observed;  // Without `print`.
  std::vector<RatedChannel> rated_channels;
  std::vector<Property> properties;
  std::vector<Fairness> fairness;
  std::vector<Measure> measures;
  std::vector<EquivalenceQuery> queries;
  // From LoadOptions, in their order. Each is named by its text.
  std::vector<Property> extra_properties;
  std::vector<Measure> extra_measures;
  Blocks blocks;
  Symbol print = kNone;
  DefinitionId main = kNone;  // It has no parameters. kNone if there is none, and none was required.
};

}  // namespace nupi
