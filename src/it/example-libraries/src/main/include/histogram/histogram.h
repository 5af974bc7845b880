#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <histogram/config.h>

using Histogram = std::array<unsigned, HISTOGRAM_BINS>;

// Counts the values by their remainder. Empty if there is no GPU to do it.
std::optional<Histogram> count(const std::vector<unsigned> &values);

std::string describe(const Histogram &histogram);
