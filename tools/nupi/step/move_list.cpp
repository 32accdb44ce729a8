#include "step/move_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "stepper/shape.hpp"
#include "stepper/state_text.hpp"

namespace nupi::cli {
namespace {

constexpr std::size_t kLongestDetail = 90;

using Alike = std::vector<ListedMove*>;

// What can tell two steps apart, the most telling first.
enum class MoveDetail : std::uint8_t { Term, Variables, Column };

std::string move_text(const Scene& scene, const Move& move, const Record& record) {
  constexpr std::size_t kMostValues = 8;
  std::string text = sentence_of(record);
  if (move.delay == Move::Delay::Timer) text += fmt::format(", at time {}", record.time);
  if (const auto values = scene.draw_values(move); !values.empty() && values.size() <= kMostValues)
    text += cut_short(fmt::format(": {}", fmt::join(values, " or ")), kLongestDetail);
  for (const std::string& note : record.notes) text += "; " + note;
  return text;
}

std::string detail_of(const Scene& scene, const ListedMove& listed, MoveDetail detail, bool of_receiver) {
  if (of_receiver && !listed.move.step.has_partner()) return "";
  const Role& role = of_receiver ? listed.record.partner : listed.record.actor;
  const std::string_view lead = of_receiver ? ", received" : ",";
  if (detail == MoveDetail::Column) return fmt::format("{} at column {}", lead, role.column);
  if (detail == MoveDetail::Term) {
    const Party party = of_receiver ? listed.move.step.partner : listed.move.step.actor;
    return fmt::format("{} in {}", lead, cut_short(term_of(scene, party), kLongestDetail));
  }
  std::string text;
  for (const auto& [name, value] : role.variables)
    text += fmt::format("{} {} = {}", text.empty() ? fmt::format("{} with", lead) : ",", name, value);
  return text;
}

std::vector<Alike> groups_alike(std::vector<ListedMove>& list) {
  std::unordered_map<std::string, Alike> by_line;
  for (ListedMove& listed : list) by_line[listed.text + places_of(listed.record)].push_back(&listed);
  std::vector<Alike> groups;
  for (auto& [line, group] : by_line) {
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  return groups;
}

void add_if_telling(const Scene& scene, const Alike& group, MoveDetail detail, bool of_receiver) {
  std::vector<std::string> texts;
  texts.reserve(group.size());
  for (const ListedMove* listed : group) texts.push_back(detail_of(scene, *listed, detail, of_receiver));
  if (std::ranges::adjacent_find(texts, std::ranges::not_equal_to()) == texts.end()) return;
  for (std::size_t i = 0; i < group.size(); ++i) group[i]->text += texts[i];
}

}  // namespace

std::vector<ListedMove> list_moves(const Scene& scene, std::span<const Move> moves) {
  std::vector<ListedMove> list;
  list.reserve(moves.size());
  for (const Move& move : moves) {
    Record record = scene.preview(move);
    std::string text = move_text(scene, move, record);
    list.push_back({move, std::move(record), std::move(text)});
  }
  for (const MoveDetail detail : {MoveDetail::Term, MoveDetail::Variables, MoveDetail::Column}) {
    const std::vector<Alike> groups = groups_alike(list);
    if (groups.empty()) return list;
    for (const Alike& group : groups) {
      for (const bool of_receiver : {false, true}) add_if_telling(scene, group, detail, of_receiver);
    }
  }
  for (const Alike& group : groups_alike(list)) {
    for (std::size_t i = 0; i < group.size(); ++i) group[i]->text += fmt::format(", copy {}", i + 1);
  }
  return list;
}

}  // namespace nupi::cli
