#include <gtest/gtest.h>
#include <histogram/histogram.h>

TEST(Histogram, IsDescribed) {
  EXPECT_EQ("16 bins, the first with 3 (version 1.2.0)", describe({3}));
}

TEST(Histogram, CountsRemainders) {
  auto histogram = count({0, 16, 17});
  if (!histogram) {
    GTEST_SKIP() << "no GPU";
  }
  EXPECT_EQ((Histogram{2, 1}), *histogram);
}
