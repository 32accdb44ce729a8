#include "step/line_editor.hpp"

#include <fmt/format.h>
#include <histedit.h>
#include <langinfo.h>

#include <algorithm>
#include <clocale>

#include "console.hpp"
#include "syntax/unicode.hpp"

namespace nupi::cli {
namespace {

// Models are UTF-8, and in any other locale libedit drops what is not ASCII.
void use_utf8() {
  static_cast<void>(std::setlocale(LC_CTYPE, ""));
  if (std::string_view(::nl_langinfo(CODESET)) != "UTF-8")
    static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));
}

// The longest start that sorted words share, in whole characters.
std::string_view common_start(const std::vector<std::string>& words) {
  const std::string& first = words.front();
  auto size = static_cast<std::size_t>(std::ranges::mismatch(first, words.back()).in1 - first.begin());
  while (size < first.size() && continues_character(first[size])) --size;
  return std::string_view(first).substr(0, size);
}

}  // namespace

struct LineEditor::State {
  Completer completer;
  std::string prompt;
  std::unique_ptr<::History, decltype(&history_end)> lines{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor{el_init("nupi", stdin, stdout, stderr), el_end};

  static State& of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }
  static char* give_prompt(EditLine* editor) { return of(editor).prompt.data(); }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    constexpr std::size_t kMostShown = 60;
    const LineInfo* info = el_line(editor);
    const std::string line(info->buffer, info->cursor);
    const std::string word = line.substr(line.find_last_of(" ([<,|+=") + 1);
    std::vector<std::string> words = of(editor).completer(line, word);
    if (words.empty()) return CC_ERROR;
    std::string rest(common_start(words).substr(word.size()));
    if (words.size() == 1 && word.size() == line.size()) rest += ' ';
    if (!rest.empty()) return el_insertstr(editor, rest.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
    if (words.size() == 1) return CC_NORM;
    if (words.size() > kMostShown) {
      words.resize(kMostShown);
      words.emplace_back("...");
    }
    fmt::print("\n{}\n", fmt::join(words, "  "));
    return CC_REDISPLAY;
  }
};

LineEditor::LineEditor(Completer completer) {
  constexpr int kLinesKept = 1000;
  use_utf8();
  state_ = std::make_unique<State>(std::move(completer));
  EditLine* const editor = state_->editor.get();
  HistEvent event;
  history(state_->lines.get(), &event, H_SETSIZE, kLinesKept);
  history(state_->lines.get(), &event, H_SETUNIQUE, 1);
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_PROMPT, &State::give_prompt);
  el_set(editor, EL_HIST, history, state_->lines.get());
  el_set(editor, EL_ADDFN, "complete", "Complete a word", &State::complete);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_source(editor, nullptr);
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read(const std::string& prompt) {
  state_->prompt = prompt;
  flush_out();
  std::atomic<bool>& interrupted = catch_interrupt();
  interrupted = false;
  int size = 0;
  const char* const line = el_gets(state_->editor.get(), &size);
  if (line == nullptr) {
    write_out("\n");
    return interrupted.exchange(false) ? std::optional<std::string>("") : std::nullopt;
  }
  std::string text = line;
  if (text.ends_with('\n')) text.pop_back();
  HistEvent event;
  if (!text.empty()) history(state_->lines.get(), &event, H_ENTER, text.c_str());
  return text;
}

}  // namespace nupi::cli
