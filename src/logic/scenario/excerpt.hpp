// A model cut down to the definitions that one test can reach. Compiling a program and copying a machine take
// time for each definition, so with the whole model a file of many tests would take quadratic time.
#pragma once

#include "analysis/model.hpp"

namespace nupi {

// It changes the model in place for as long as it lives. Terms keep their numbers, and definitions their
// order.
class Excerpt {
 public:
  // The first of `roots` becomes the model's main.
  Excerpt(Model& model, const std::vector<DefinitionId>& roots);
  Excerpt(const Excerpt&) = delete;
  Excerpt& operator=(const Excerpt&) = delete;
  ~Excerpt();

  // For each definition, its number in the whole model.
  [[nodiscard]] const std::vector<DefinitionId>& originals() const { return originals_; }
  [[nodiscard]] DefinitionId number_of(DefinitionId original) const;

 private:
  Model& model_;
  std::vector<DefinitionId> originals_;
  std::vector<ProcessId> calls_;
  std::vector<Definition> others_;  // The list that the model does not have at present.
  DefinitionId main_;
};

}  // namespace nupi
