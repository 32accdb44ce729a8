#include "console.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <system_error>

#include "exit_status.hpp"

namespace nupi::cli {
namespace {

[[noreturn]] void fail_to_write() {
  if (errno == EPIPE) throw Exit(ExitStatus::BadInput);
  throw Exit(ExitStatus::BadInput,
             "cannot write to standard output: " + std::generic_category().message(errno));
}

Json place_json(Json object, Span span, const Sources& sources) {
  if (span.file == kNoFile) return object.set("file", {}).set("line", {}).set("column", {});
  const Position at = sources.position(span);
  return object.set("file", sources.path(span.file)).set("line", at.line).set("column", at.column);
}

std::atomic<bool>& interrupted() {
  static constinit std::atomic<bool> flag = false;
  return flag;
}

// `timeout` and some shells deliver one Ctrl-C twice, so only a signal in a later second counts as another.
void on_interrupt(int signal) {
  static constinit std::atomic<std::time_t> first = 0;
  if (!interrupted().exchange(true)) {
    first = std::time(nullptr);
  } else if (std::time(nullptr) > first + 1) {
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
  }
}

}  // namespace

void write_out(std::string_view text) {
  if (!text.empty() && ::fwrite_unlocked(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void write_json(const Json& object) { write_out(object.dump() + '\n'); }

void flush_out() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void write_err(std::string_view text) {
  flush_out();
  if (!text.empty()) static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

bool wants_colour(std::FILE* stream) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment.
    return std::string_view(value == nullptr ? "" : value);
  };
  return is_terminal(stream) && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

void print_diagnostics(const Diagnostics& diagnostics, const Sources& sources) {
  for (const Diagnostic& diagnostic : diagnostics)
    write_err(render(diagnostic, sources, wants_colour(stderr)));
}

Json to_json(const Diagnostic& diagnostic, const Sources& sources) {
  Json notes = Json::array();
  for (const Note& note : diagnostic.notes) {
    notes.push(place_json(Json().set("message", note.message), note.span, sources));
  }
  Json object;
  object.set("severity", diagnostic.severity == Severity::Error ? "error" : "warning")
      .set("code", diagnostic.code)
      .set("message", diagnostic.message);
  return place_json(std::move(object), diagnostic.span, sources)
      .set("definition", diagnostic.definition.empty() ? Json() : Json(diagnostic.definition))
      .set("notes", std::move(notes));
}

Json to_json(const Diagnostics& diagnostics, const Sources& sources) {
  Json list = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) list.push(to_json(diagnostic, sources));
  return list;
}

std::atomic<bool>& catch_interrupt() {
  static_cast<void>(std::signal(SIGINT, on_interrupt));
  return interrupted();
}

}  // namespace nupi::cli
