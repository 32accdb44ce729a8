// What the fuzz targets share.
#pragma once

#include <memory>

#include "analysis/load.hpp"
#include "program/evaluator.hpp"

namespace nupi::fuzz {

inline constexpr std::string_view kLibrary = NUPI_SOURCE_DIR "/specs";

// A small model with every kind of step, for the targets whose input is about a model.
Input subject();
std::shared_ptr<const Model> subject_model();

// Throws std::logic_error unless a property of the product holds.
void require(bool holds, std::string_view property);

// Null after an error. Each diagnostic must lie within its file, and is rendered.
std::shared_ptr<const Model> load_checked(const Input& input, const LoadOptions& options);

// Whether the model's constants could take seconds to work out, as those of a legal model may.
bool may_compute_long(const Model& model);

// Stops a run after a tenth of a second of processor time from this call, and each later run soon after it
// starts.
std::atomic<bool>& watchdog();
Limits small_limits();

// An empty folder, which the next call empties again.
std::filesystem::path scratch_folder();

// Splits off the first part, with the separator.
std::string_view take_until(std::string_view& text, char separator);

}  // namespace nupi::fuzz
