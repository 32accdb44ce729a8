#include "analysis/show.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "model_flags.hpp"

namespace nupi::cli {

ExitStatus import_command(CommandLine& line) {
  std::string path;
  ModelFlags flags;
  line.positional("FILE", path, "The other tool's model; - is standard input");
  add_model_flags(line, flags);
  line.parse({"nupi import specs/dialects/relay.abc --from mwb > relay.pi"});
  if (flags.from.empty()) line.reject("import needs --from, with one of " + dialect_list());

  LoadOptions options = load_options(flags);
  options.needs_main = false;
  const std::string text = show(load_model(path, flags, options), Notation::Text);
  if (flags.json) {
    write_json(Json().set("from", flags.from).set("text", text));
  } else {
    write_out(text);
  }
  return ExitStatus::Fine;
}

}  // namespace nupi::cli
