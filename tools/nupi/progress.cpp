#include "progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "console.hpp"

namespace nupi::cli {
namespace {

using std::chrono::milliseconds;

std::string duration_text(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::min(std::ceil(seconds), 1e15));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

// The last column stays free, since some terminals wrap as soon as it is filled.
std::size_t columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1U : 79U;
}

void put(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

}  // namespace

Progress::Progress() : enabled_(is_terminal(stderr)), next_draw_(start_ + milliseconds(300)) {}

void Progress::update(std::uint64_t done, std::uint64_t total, std::string_view unit) {
  const std::uint64_t before = *(done_at_start_ = std::min(done, done_at_start_.value_or(done)));
  if (!due()) return;
  std::string text = fmt::format("{} of {} {}", done, total, unit);
  if (done > before && done < total) {
    const double pace = seconds() / static_cast<double>(done - before);
    text += fmt::format(", {} left", duration_text(pace * static_cast<double>(total - done)));
  }
  constexpr std::size_t kWidth = 24;
  const double share = done >= total ? 1 : static_cast<double>(done) / static_cast<double>(total);
  const std::string filled(static_cast<std::size_t>(share * kWidth), '#');
  const bool has_room = text.size() + kWidth + 3 <= columns();
  draw(has_room ? fmt::format("[{:.<{}}] {}", filled, kWidth, text) : text);
}

void Progress::update(std::string_view text) {
  if (due()) draw(fmt::format("{}, {} so far", text, duration_text(seconds())));
}

void Progress::clear() {
  if (drawn_ > 0) put(fmt::format("\r{:{}}\r", "", drawn_));
  drawn_ = 0;
}

bool Progress::due() {
  if (!enabled_ || Clock::now() < next_draw_) return false;
  next_draw_ = Clock::now() + milliseconds(100);
  return true;
}

double Progress::seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

void Progress::draw(std::string line) {
  line.resize(std::min(std::max(line.size(), drawn_), columns()), ' ');
  drawn_ = line.size();
  put("\r" + line);
}

}  // namespace nupi::cli
