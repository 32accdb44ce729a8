#include "logic/bisimulation/near_misses.hpp"

namespace nupi::bisimulation {

std::optional<Equation> solve(FlatValue a, FlatValue b, std::span<const Knowledge> knowledge) {
  const auto of_name = [&](std::uint32_t name) {
    return name < knowledge.size() ? knowledge[name] : Knowledge::Private;
  };
  const auto of_value = [&](FlatValue value) {
    return has_mark(value[0], Mark::Hole) ? of_name(static_cast<std::uint32_t>(value[0]))
                                          : Knowledge::Private;
  };
  if (a.empty()) return std::nullopt;
  // Of two alike, the later gives way.
  if (std::pair(of_value(b), a[0]) < std::pair(of_value(a), b[0])) std::swap(a, b);
  if (of_value(a) > Knowledge::Free) return std::nullopt;

  const auto name = static_cast<std::uint32_t>(a[0]);
  bool possible = of_value(a) == Knowledge::Received || of_value(b) == Knowledge::Free ||
                  Value::from_bits(b[0]).is_name();
  for_each_hole(b,
                [&](std::uint32_t part) { possible &= part != name && of_name(part) != Knowledge::Private; });
  return possible ? std::optional(Equation{name, {b.begin(), b.end()}}) : std::nullopt;
}

void Candidates::learn(const Equation& near_miss, const Diagnostic& place) {
  const Words& value = near_miss.value;
  bool has_holes = false;
  for_each_hole(value, [&](std::uint32_t /*name*/) { has_holes = true; });
  if (has_mark(value[0], Mark::Hole)) {
    known_names_ = true;
  } else if (has_holes) {
    if (!doubt_) doubt_ = place;
  } else if (listed_.insert(value).second) {
    values_.push_back(value);
    if (!data_place_ && !is_channel(value)) data_place_ = place.span;
  }
}

// An odometer. Each place takes a new name, a listed value, a known name, or the new name of an earlier
// place.
void Candidates::for_each_message(std::uint32_t arity, std::uint32_t known_names,
                                  const std::function<bool(FlatValue)>& visit) const {
  const std::size_t listed = values_.size();
  const bool names_matter = known_names_;  // Visits may teach more, which is left for the next time.
  const std::size_t known = names_matter ? known_names : 0;
  std::vector<std::size_t> choices(arity);
  std::vector<std::size_t> last(arity);
  for (Words message;; message.clear()) {
    std::uint32_t fresh = 0;
    for (std::size_t place = 0; place < arity; ++place) {
      const std::size_t choice = choices[place];
      last[place] = listed + known + (names_matter ? fresh : 0);
      if (choice == 0) {
        message.push_back(marked(Mark::Hole, kNewName + fresh++));
      } else if (choice <= listed) {
        message.insert(message.end(), values_[choice - 1].begin(), values_[choice - 1].end());
      } else {
        const std::size_t name = choice - listed - 1;
        message.push_back(
            marked(Mark::Hole, static_cast<std::uint32_t>(name < known ? name : kNewName + name - known)));
      }
    }
    if (!visit(message)) return;
    std::size_t place = arity;
    for (; place > 0 && choices[place - 1] == last[place - 1]; --place) choices[place - 1] = 0;
    if (place == 0) return;
    ++choices[place - 1];
  }
}

}  // namespace nupi::bisimulation
