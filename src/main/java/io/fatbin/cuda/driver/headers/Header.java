package io.fatbin.cuda.driver.headers;

/**
 * A header that a preamble may hold.
 *
 * @param name its name in the toolchain if it commutes, else its absolute path
 * @param commutes whether it is one of the toolchain's that may change places with its like
 * @param cost roughly the milliseconds that one pass spends on it
 */
record Header(String name, boolean commutes, int cost) {}
