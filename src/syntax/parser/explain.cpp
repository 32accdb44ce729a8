#include "syntax/parser/explain.hpp"

#include <fmt/core.h>

namespace nupi::parser {

Diagnostic explain(const Builder& builder, const Unexpected& stop) {
  return {.code = "syntax",
          .message = fmt::format("expected {}", stop.expected),
          .span = {builder.file, stop.offset, stop.offset}};
}

}  // namespace nupi::parser
