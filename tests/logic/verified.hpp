// Checks a model's properties in one line.
#pragma once

#include "logic/verify.hpp"
#include "support/catch.hpp"
#include "support/run.hpp"

namespace nupi::test {

inline Verification verified(const std::shared_ptr<const Model>& model, SearchOptions options = {},
                             bool untimed = false) {
  return verify(ground(model, model->properties), untimed, {}, std::move(options));
}

inline Verification verified(const std::string& text, SearchOptions options = {}) {
  return verified(std::make_shared<const Model>(model_from_text(text)), std::move(options));
}

}  // namespace nupi::test
