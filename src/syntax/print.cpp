#include "syntax/print.hpp"

#include "syntax/printer/printer.hpp"

namespace nupi {

std::string print_process(const Terms& terms, ProcessId id, const PrintOptions& options) {
  Printer printer(terms, options.notation, Naming::of_process(terms, id, true, options.value_of));
  printer.process(id);
  return printer.pen().finish(options.width);
}

std::string print_prefix(const Terms& terms, ProcessId id, const PrintOptions& options) {
  Printer printer(terms, options.notation, Naming::of_process(terms, id, false, options.value_of));
  printer.prefix(terms.processes[id]);
  return printer.pen().finish(options.width);
}

std::string print_expr(const Terms& terms, ExprId id, const PrintOptions& options) {
  Printer printer(terms, options.notation, Naming::of_expr(terms, id, options.value_of));
  printer.expr(id);
  return printer.pen().finish(options.width);
}

std::string quoted_text(std::string_view text) {
  std::string result = "\"";
  for (const char byte : text) {
    switch (byte) {
      case '\n': result += "\\n"; break;
      case '\r': result += "\\r"; break;
      case '\t': result += "\\t"; break;
      case '"': result += "\\\""; break;
      case '\\': result += "\\\\"; break;
      default: result += byte;
    }
  }
  return result + '"';
}

}  // namespace nupi
