#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"

namespace nupi {
namespace {

constexpr std::size_t kLeastLength = 4;
constexpr std::size_t kLeastLengthForOneEdit = 6;

// With nothing stuck to show for it, the spelling alone must convince: `ping` and `pong`, or `received` and
// `receiver`, do not.
bool is_slip(std::string_view name, const PublicUse& use, std::string_view other,
             const PublicUse& other_use) {
  if (edit_distance(name, other) == 0) {
    return std::pair(use.count, other_use.first) < std::pair(other_use.count, use.first);
  }
  return use.count == 1 && other_use.count > 1 && name.size() >= kLeastLengthForOneEdit &&
         name.front() == other.front() && name.back() == other.back();
}

}  // namespace

void warn_of_misspelt_constants(const Model& model, const Usage& usage, Diagnostics& diagnostics) {
  const Symbols& symbols = model.terms.symbols;
  std::vector<Symbol> constants;
  Speller speller;
  for (Symbol name = 0; name < usage.publics.size(); ++name) {
    const PublicUse& use = usage.publics[name];
    if (use.count == 0 || use.as_channel || symbols[name].size() < kLeastLength) continue;
    constants.push_back(name);
    speller.add(symbols[name]);
  }
  for (const Symbol name : constants) {
    const PublicUse& use = usage.publics[name];
    const auto meant = speller.misspelt(symbols[name], [&](std::string_view other) {
      return is_slip(symbols[name], use, other, usage.publics[symbols.find(other)]);
    });
    if (meant) report_near_miss(diagnostics, use.first, symbols[name], *meant);
  }
}

}  // namespace nupi
