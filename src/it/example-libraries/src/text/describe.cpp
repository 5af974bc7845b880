#include <fmt/format.h>
#include <histogram/histogram.h>

std::string describe(const Histogram &histogram) {
  return fmt::format("{} bins, the first with {} (version {})", histogram.size(), histogram[0], HISTOGRAM_VERSION);
}
