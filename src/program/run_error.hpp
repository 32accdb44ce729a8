#pragma once

#include <stdexcept>

#include "program/value.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// An error, limit or interrupt met while a model's code ran. What threw it cannot go on.
class RunError : public std::runtime_error {
 public:
  RunError(Fault kind, Diagnostic located)
      : std::runtime_error(located.message), fault(kind), diagnostic(std::move(located)) {}
  RunError(const ValueError& error, Span span, std::string declaration)
      : RunError(error.fault, {Severity::Error, error.code, error.what(), span, std::move(declaration)}) {}

  Fault fault;
  Diagnostic diagnostic;
};

}  // namespace nupi
