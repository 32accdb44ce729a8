// The texts of calls, channels and values, taken apart at their brackets and commas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nupi {

// A name with any arguments or indexes, such as `Fork`, `Fork(_, 2)`, `up[3]` or `r#2`.
class TextShape {
 public:
  explicit TextShape(std::string_view text);

  [[nodiscard]] const std::string& name() const { return name_; }
  // `_` matches any part, and parts that are left off the end match too.
  [[nodiscard]] bool matches(std::string_view text) const;
  [[nodiscard]] const std::vector<std::string>& parts() const { return parts_; }

 private:
  std::string name_;
  std::vector<std::string> parts_;  // Without spaces outside their texts.
};

// Splits at the spaces that are in no brackets or quotes.
std::vector<std::string> split_words(std::string_view text);

// A call without the arguments that would make it long: "Base(1, ...)".
std::string abridged(std::string_view call);

// With "..." in place of what is past that many bytes.
std::string cut_short(std::string text, std::size_t longest);

}  // namespace nupi
