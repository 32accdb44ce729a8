#include "fuzz/harness.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "syntax/walk.hpp"

namespace nupi::fuzz {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> time_is_up = false;

struct Scratch {
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path = fs::temp_directory_path() / ("nupi-fuzz-" + std::to_string(::getpid()));
};

}  // namespace

Input subject() {
  return {"subject.pi", R"(
param N = 2
param mode = fast
fun next(i) = (i + 1) % N
observe state
chan slow @ 0.5
idle def Server(n) = ask(i, r).r<n, [i, "t"]>.Server(next(n))
def Client(i) = (new r) ask<i, r>.(r(n, _).state[i]<mode, n>.Rest(i) + after(2).Client(i))
def Rest(i) = draw k ~ uniform_int(0, 2).if k = 0 then tau@1.Client(i) else if k = 1 then slow<i>.Client(i) else Job(i)
def Job(i) = ((tau | after(0.5)) + draw x ~ normal(0, 1).print<x>) ; Client(i)
def Main = Server(0) | !slow(_) | !(new a) (a<> | never().a()) + 0 | par i in 1..N: Client(i)
)"};
}

std::shared_ptr<const Model> subject_model() {
  static const auto loaded_once = load_checked(subject(), {});
  require(loaded_once != nullptr, "the subject loads");
  return loaded_once;
}

void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error("it is not so that " + std::string(property));
}

std::shared_ptr<const Model> load_checked(const Input& input, const LoadOptions& options) {
  Loaded loaded = load(input, options);
  const Sources& sources = loaded.model.sources;
  for (const Diagnostic& diagnostic : loaded.diagnostics) {
    const Span span = diagnostic.span;
    require(span.file == kNoFile || (span.begin <= span.end && span.end <= sources.text(span.file).size()),
            "a diagnostic lies within its file: " + diagnostic.message);
    render(diagnostic, sources);
  }
  if (has_errors(loaded.diagnostics)) return nullptr;
  return std::make_shared<const Model>(std::move(loaded.model));
}

bool may_compute_long(const Model& model) {
  bool found = false;
  const auto look = [&](ExprId root) {
    walk_expr(model.terms, root, [&](ExprId id) {
      const ExprKind kind = model.terms.exprs[id].kind;
      found |= kind == ExprKind::FunctionCall || kind == ExprKind::Range;
    });
  };
  for (const Param& param : model.params) look(param.value);
  for (const RatedChannel& channel : model.rated_channels) look(channel.rate);
  return found;
}

std::atomic<bool>& watchdog() {
  static_cast<void>(std::signal(SIGVTALRM, [](int) { time_is_up = true; }));
  const itimerval timer{.it_interval = {.tv_usec = 5'000}, .it_value = {.tv_usec = 100'000}};
  ::setitimer(ITIMER_VIRTUAL, &timer, nullptr);
  time_is_up = false;
  return time_is_up;
}

Limits small_limits() { return {std::size_t{64} << 20U, &watchdog()}; }

fs::path scratch_folder() {
  static const Scratch own_scratch;
  fs::remove_all(own_scratch.path);
  fs::create_directory(own_scratch.path);
  return own_scratch.path;
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

}  // namespace nupi::fuzz
