#include "reference/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace nupi::reference {
namespace {

using Numbering = std::map<PrivateName, std::size_t>;

std::string join_sorted(std::vector<std::string> texts) {
  std::ranges::sort(texts);
  std::string joined = "{";
  for (const std::string& text : texts) joined += text;
  return joined + "}";
}

std::string write(const Soup& soup, const Spelling& spell);

std::string write(const Part& part, const Spelling& spell) {
  std::string text = fmt::format("({} {} {}", part.place, part.time_left, part.lost_garbage);
  // These two may have read the clock, so the variables do not always determine them.
  if (part.rate != kInstant) text += fmt::format(" @{}", part.rate);
  text += " " + write(part.channel, spell);
  for (const auto& [binder, value] : part.bindings) text += " " + write(value, spell);
  std::vector<std::string> inner;
  inner.reserve(part.inner.size());
  for (const Soup& soup : part.inner) inner.push_back(write(soup, spell));
  return text + join_sorted(inner) + ")";
}

std::string write(const Soup& soup, const Spelling& spell) {
  std::vector<std::string> parts;
  for (const Part& part : soup) parts.push_back(write(part, spell));
  return join_sorted(parts);
}

// A name with no number yet is written `?`, or `*` if it is the one being looked at.
Spelling spelling(const Numbering& numbers, PrivateName looked_at = -1) {
  return [&numbers, looked_at](const Value& name) {
    const auto found = numbers.find(name.integer);
    std::string text = name.integer == looked_at ? "*" : "?";
    if (found != numbers.end()) text = "#" + std::to_string(found->second);
    return name.real == kInstant ? text : fmt::format("{}@{}", text, name.real);
  };
}

// Numbers the private names in every order that their surroundings cannot rule out, and keeps the least text.
// No choice here depends on what a name is called, so the result does not either.
class Numberer {
 public:
  Numberer(const Soup& soup, std::size_t most_tries) : soup_(soup), most_tries_(most_tries) {
    for (const Part& part : soup) {
      std::set<PrivateName> names;
      collect_private_names(part, names);
      for (const PrivateName name : names) holders_[name].push_back(&part);
    }
  }

  [[nodiscard]] std::string least_form(Numbering numbers = {}) const {
    if (numbers.size() == holders_.size()) return write(soup_, spelling(numbers));

    const auto groups = look_alikes(numbers);
    const std::size_t numbered = numbers.size();
    for (const auto& [look, names] : groups)
      if (names.size() == 1) numbers.emplace(names[0], numbers.size());
    if (numbers.size() > numbered) return least_form(numbers);

    const std::vector<PrivateName>& tied = groups.begin()->second;
    std::set<std::string> forms;
    for (std::size_t i = 0; i < std::min(tied.size(), most_tries_); ++i) {
      Numbering extended = numbers;
      extended.emplace(tied[i], numbered);
      forms.insert(least_form(extended));
    }
    return *forms.begin();
  }

 private:
  // The names with no number, grouped by how the parts that hold them look.
  [[nodiscard]] std::map<std::string, std::vector<PrivateName>> look_alikes(const Numbering& numbers) const {
    std::map<std::string, std::vector<PrivateName>> groups;
    for (const auto& [name, parts] : holders_) {
      if (numbers.contains(name)) continue;
      std::vector<std::string> looks;
      for (const Part* part : parts) looks.push_back(write(*part, spelling(numbers, name)));
      groups[join_sorted(looks)].push_back(name);
    }
    return groups;
  }

  const Soup& soup_;
  std::size_t most_tries_;
  std::map<PrivateName, std::vector<const Part*>> holders_;
};

}  // namespace

void collect_private_names(const Part& part, std::set<PrivateName>& names) {
  for (const auto& [binder, value] : part.bindings) collect_private_names(value, names);
  for (const Soup& soup : part.inner)
    for (const Part& inner : soup) collect_private_names(inner, names);
}

std::string canonical_form(const Soup& soup) {
  return Numberer(soup, std::numeric_limits<std::size_t>::max()).least_form();
}

std::string rough_form(const Soup& soup) { return Numberer(soup, 1).least_form(); }

}  // namespace nupi::reference
