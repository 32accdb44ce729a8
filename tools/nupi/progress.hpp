// One line on standard error that shows how far a long job has come. Off a terminal it shows nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace nupi::cli {

// For one thread at a time. Updates may come at any rate: it draws ten times a second at most, and not at all
// for a job that is over in a moment.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // A bar, "120 of 3000 runs" and the time left. What was done before the first update sets no pace.
  void update(std::uint64_t done, std::uint64_t total, std::string_view unit);
  // For a job of unknown size: the text, which is ASCII, and the time so far.
  void update(std::string_view text);
  // Wipes the line, so that other text can be written. The next update brings it back.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool due();
  [[nodiscard]] double seconds() const;
  void draw(std::string line);

  bool enabled_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
  std::optional<std::uint64_t> done_at_start_;
  std::size_t drawn_ = 0;  // Columns.
};

}  // namespace nupi::cli
