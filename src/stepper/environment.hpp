// The user as the environment: the inputs and outputs that can be met from outside.
//
// A move of the environment is an added process and its communication, so traces need nothing more. The
// private names that it knows are those in the messages `known'<...>` that its processes leave, which also
// keeps them from being garbage.
#pragma once

#include "stepper/scene.hpp"

namespace nupi {

struct Opportunity {
  Role role;  // Of the process that offers it.
  bool is_output = false;
  std::string channel;
  std::vector<std::string> values;  // What an output sends; `_` for each that an input takes.
  bool extrudes = false;            // It sends a name that the environment does not know yet.
};

// In source order.
std::vector<Opportunity> opportunities_in(const Scene& scene);

// "the environment takes hello<r#1> from Main"
std::string text_of(const Opportunity& opportunity);

// The process that meets it. An input gets `values`, or new names if that is empty. Throws Refusal.
std::string partner_for(const Scene& scene, const Opportunity& opportunity, std::string_view values);

// The step between the offer and its partner, which has been added as this definition. Throws Refusal.
Move meeting_with(const Scene& scene, const Opportunity& opportunity, const std::string& definition);

}  // namespace nupi
