// Agents, schemes and tests become definitions that nobody wrote. These lead from them to what was written.
#pragma once

#include <optional>

#include "analysis/model.hpp"
#include "editor/meaning.hpp"

namespace nupi::editor {

// Of a link or a property in an agent, or an instance or a link in a wire.
std::optional<Meaning> block_meaning(const Model& model, Span word, Symbol name);

// A test hands its variables on from step to step. This is where one was first bound.
Span written_binder(const Model& model, const Binder& binder, Span use);

}  // namespace nupi::editor
