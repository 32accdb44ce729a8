// report.html: the plots and tables of a batch, in one file that needs no network.
#pragma once

#include "experiment/summary.hpp"

namespace nupi {

std::string report_html(const Experiment& experiment, Shard shard, const Summary& summary);

}  // namespace nupi
