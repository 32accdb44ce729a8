#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "editor/server.hpp"
#include "model_flags.hpp"

namespace nupi::cli {

ExitStatus lsp_command(CommandLine& line) {
  bool stdio = false;
  line.flag("--stdio", stdio, "Talk on standard input and output, as it always does; some editors pass this");
  line.parse({"nupi lsp --stdio"});

  if (is_terminal(stdin))
    write_err("This command is for an editor to start. It waits for one; Ctrl-D ends it.\n");
  std::ios::sync_with_stdio(false);  // Only then can the stream tell whether more input waits.
  const auto write = [](std::string_view message) {
    write_out(message);
    flush_out();
  };
  // The protocol asks for status 1 after an exit with no shutdown.
  return editor::serve(std::cin, write, bundled_library()) ? ExitStatus::Fine : ExitStatus::ModelAtFault;
}

}  // namespace nupi::cli
