// Line editing, history and completion, through libedit.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace nupi::cli {

class LineEditor {
 public:
  // Gives the words that could take the place of `word`, the last of the line before the cursor.
  using Completer = std::function<std::vector<std::string>(std::string_view line, std::string_view word)>;

  explicit LineEditor(Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  // Nothing at the end of input. Ctrl-C drops the line, and gives an empty one.
  std::optional<std::string> read(const std::string& prompt);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nupi::cli
