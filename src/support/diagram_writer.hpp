// Writes a sequence diagram. Names and labels are shown as they are, whatever markup they look like.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nupi {

enum class DiagramLanguage : std::uint8_t { PlantUml, Mermaid };
enum class Arrow : std::uint8_t { Call, Signal, Reply };

class DiagramWriter {
 public:
  // For one end of a message. Only PlantUML can draw that.
  static constexpr std::size_t kEdge = 0;

  explicit DiagramWriter(DiagramLanguage language) : language_(language) {}

  // Returns its number, from 1.
  std::size_t add_lifeline(std::string_view name);
  void message(std::size_t from, std::size_t to, std::string_view text, Arrow arrow = Arrow::Call);
  void note(std::size_t over, std::string_view text) { note(over, over, text); }
  void note(std::size_t first, std::size_t last, std::string_view text);
  // All that follows repeats for ever.
  void start_loop();

  [[nodiscard]] std::string text() const;

 private:
  DiagramLanguage language_;
  std::size_t lifelines_ = 0;
  std::string head_;
  std::string body_;
  bool looping_ = false;
};

}  // namespace nupi
