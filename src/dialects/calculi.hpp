// The readers of other tools' process calculi.
#pragma once

#include "syntax/declaration.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

Declarations read_mwb(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);
Declarations read_pifra(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);
Declarations read_ccs(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);

}  // namespace nupi
