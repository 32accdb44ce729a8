// What the model uses, and how often.
#pragma once

#include <vector>

#include "analysis/model.hpp"

namespace nupi {

struct PublicUse {
  std::uint32_t count = 0;
  Span first;
  bool as_channel = false;  // It is the root of some prefix's channel.
  bool observed = false;
  bool watched = false;  // A property asks whether it is on offer.
};

struct Usage {
  // `own_files` are those that the user named, by FileId. The rest are imports.
  Usage(const Model& model, std::vector<bool> own_files);

  // An import is written for more uses than this one, so what is idle in it here is no fault.
  [[nodiscard]] bool is_own(Span span) const { return own[span.file]; }

  std::vector<bool> own;
  bool closed = false;             // It has a start. Otherwise it is a library, open to any caller.
  std::vector<bool> live;          // By definition: the start can reach it, or the model is not closed.
  std::vector<PublicUse> publics;  // By symbol.
  std::vector<bool> variables;     // By binder: it is used.
};

// Main, which the model must have, and its tests and schemes.
std::vector<DefinitionId> starts_of(const Model& model);

// By definition: whether calls lead to it from one of the roots.
std::vector<bool> reachable_from(const Model& model, std::vector<DefinitionId> roots);

}  // namespace nupi
