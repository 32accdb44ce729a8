#include "machine/lookahead.hpp"

namespace nupi {

void Lookahead::fetch(const Soup& soup, const Random& random, std::uint64_t step) {
  const auto at = [&](std::uint64_t gaps) -> Forecast& {
    return forecasts_[(step + gaps * kGap) % forecasts_.size()];
  };
  const Ports& ports = soup.ports;
  ports.prefetch_pick(random.stream(step + 4 * kGap));
  Forecast& far = at(3);
  far.random = random.stream(step + 3 * kGap);
  far.port = ports.pick_instant(far.random);
  ports.prefetch_port(far.port);

  Forecast middle = at(2);
  Forecast near = at(1);
  for (const Side side : {Senders, Receivers}) {
    if (const auto parties = ports.foresee(middle.port, side, middle.random); parties[0] != nullptr) {
      for (const Party* const party : parties) fetch_early(party);
    }
    if (const auto parties = ports.foresee(near.port, side, near.random); parties[0] != nullptr) {
      for (const Party* const party : parties) soup.frames.prefetch(party->frame);
    } else {
      soup.frames.prefetch(ports.only_frame(near.port, side));
    }
  }
}

}  // namespace nupi
