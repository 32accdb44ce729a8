#include "dialects/dialects.hpp"

#include <algorithm>
#include <array>

#include "dialects/calculi.hpp"
#include "dialects/interaction/declarations.hpp"

namespace nupi {
namespace {

constexpr auto kDialects = std::to_array<Dialect>({
    {"mwb", "Mobility Workbench, ABC", read_mwb},
    {"pifra", "pifra, pisim22", read_pifra},
    {"ccs", "CAAL", read_ccs},
    {"plantuml", "PlantUML sequence diagrams", uml::read_model<uml::read_plantuml>},
    {"mermaid", "Mermaid sequence diagrams", uml::read_model<uml::read_mermaid>},
});

}  // namespace

std::span<const Dialect> dialects() { return kDialects; }

const Dialect* find_dialect(std::string_view name) {
  const auto* found = std::ranges::find(kDialects, name, &Dialect::name);
  return found == kDialects.end() ? nullptr : found;
}

}  // namespace nupi
