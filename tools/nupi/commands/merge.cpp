#include "experiment/merge.hpp"

#include "commands.hpp"
#include "results.hpp"

namespace nupi::cli {

ExitStatus merge_command(CommandLine& line) {
  std::vector<std::string> inputs;
  std::optional<std::string> out;
  bool json = false;
  line.positionals("DIR", inputs, "The folder of each shard, in any order");
  line.text({"--out", "DIR", "The folder for the whole", true}, out);
  line.flag("--json", json, "Print the result as one JSON object");
  line.parse({"nupi simulate specs/examples/epidemic.pi --runs 100 --shard 0/2 --out shards/0",
              "nupi simulate specs/examples/epidemic.pi --runs 100 --shard 1/2 --out shards/1",
              "nupi merge shards/* --out results"});

  const Shards shards(inputs);
  const Folder folder(*out, {shards.experiment()});
  shards.join(folder);
  return publish(folder, json);
}

}  // namespace nupi::cli
