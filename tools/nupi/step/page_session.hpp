// What the page asks of a stepper, and the JSON that it gets back. tools/web/types.js describes each field.
#pragma once

#include "step/shell.hpp"

namespace nupi::cli {

class PageSession {
 public:
  struct Request {
    std::string command;
    std::optional<std::uint64_t> position;  // To go to.
    std::optional<std::uint64_t> revision;  // Of the view in which a step's number was chosen.
    std::uint64_t page = 0;                 // Of the enabled steps.
  };

  PageSession(Stepper& stepper, const Opening& opening);

  Json view(const Request& request);
  // Reloads the model if one of its files has changed.
  Json poll();
  [[nodiscard]] Json sources() const;
  // The term of the process with that node, and what it waits for.
  [[nodiscard]] Json process(std::string_view id) const;
  // As `exported`, or "state". Throws Refusal.
  [[nodiscard]] std::string text(std::string_view format) const;

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  void hear(Style style, std::string_view text);
  void watch(const Sources& sources);
  void reload();
  // The files as they were last read, even if they did not load.
  [[nodiscard]] const Sources& shown_sources() const {
    return (broken_ ? *broken_->model : stepper_.model()).sources;
  }

  Stepper& stepper_;
  Json said_ = Json::array();  // Since the last view.
  Shell shell_;
  std::map<std::string, Stamp> watched_;
  std::optional<ModelError> broken_;
  std::uint64_t edition_ = 0;  // Counts the attempts to reload.
};

}  // namespace nupi::cli
