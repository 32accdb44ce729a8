#include "analysis/show.hpp"

#include "commands.hpp"
#include "console.hpp"
#include "model_flags.hpp"

namespace nupi::cli {

ExitStatus show_command(CommandLine& line) {
  std::string path;
  std::string as = "text";
  ModelFlags flags;
  line.positional("FILE", path, "The model; - is standard input");
  line.choice({"--as", "FORM", "text (the default), unicode or latex"}, as, {"text", "unicode", "latex"});
  add_model_flags(line, flags);
  line.parse({"nupi show specs/examples/philosophers_broken.pi -D N=8 > flat.pi",
              "nupi show specs/examples/phones.pi --as latex > phones.tex"});

  LoadOptions options = load_options(flags);
  options.needs_main = false;
  const Notation notation = as == "text"      ? Notation::Text
                            : as == "unicode" ? Notation::Unicode
                                              : Notation::Latex;
  const std::string text = show(load_model(path, flags, options), notation);
  if (flags.json) {
    write_json(Json().set("as", as).set("text", text));
  } else {
    write_out(text);
  }
  return ExitStatus::Fine;
}

}  // namespace nupi::cli
