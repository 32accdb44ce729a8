// How a name from another notation is spelt in .pi.
#pragma once

#include <string>
#include <string_view>

namespace nupi {

// Most names stay. `in` becomes `in'`, `print` `print'`, `2a` `_2a`, and `a-b` `a_dash_b`. No two names get
// one spelling, and none depends on the rest of its file, so two files can be compared.
std::string legal_name(std::string_view name);

}  // namespace nupi
