#include "experiment/reading.hpp"

#include <fmt/format.h>

namespace nupi {

std::string to_text(const Reading& reading) {
  return std::visit(
      []<class T>(const T& value) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return std::string();
        } else {
          return fmt::to_string(value);
        }
      },
      reading);
}

}  // namespace nupi
