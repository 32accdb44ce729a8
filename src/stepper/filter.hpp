// Picks processes and steps by definition, channel or argument.
#pragma once

#include "stepper/scene.hpp"
#include "stepper/shape.hpp"

namespace nupi {

// Words that must all match. `def=`, `chan=` or `arg=` before one says what it must be.
class Filter {
 public:
  Filter() = default;
  // Throws Refusal for a name that the model does not have.
  Filter(const Model& model, std::string_view text);

  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool passes(const Scene& scene, Party party) const;
  [[nodiscard]] bool passes(const Scene& scene, const Scene::Process& process) const;
  [[nodiscard]] MoveOptions for_moves(const Scene& scene) const;

 private:
  struct Word {
    TextShape shape;
    bool definition = true;
    bool channel = true;
    bool argument = true;
  };

  [[nodiscard]] bool passes(const Scene& scene, Frame frame, std::optional<NameId> channel) const;

  std::string text_;
  std::vector<Word> words_;
};

// Throws Refusal, with the nearest spelling, if a shape starts with a name that is nowhere in the model.
void check_name(const Model& model, const TextShape& shape);

}  // namespace nupi
