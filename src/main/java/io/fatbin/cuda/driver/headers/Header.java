package io.fatbin.cuda.driver.headers;

/**
 * A header that a preamble may hold.
 *
 * @param spelling how a preamble includes it, with its brackets or quotes
 * @param commutes whether it is one of the toolchain's that may change places with its like
 * @param cost roughly the milliseconds that one pass spends on it
 */
record Header(String spelling, boolean commutes, int cost) {}
