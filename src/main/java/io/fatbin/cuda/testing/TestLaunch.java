package io.fatbin.cuda.testing;

import java.time.Duration;
import java.util.List;

/**
 * How each test program is started.
 *
 * @param launcher the words that go before the program
 * @param arguments those that go after it
 */
public record TestLaunch(List<String> launcher, List<String> arguments, Duration limit) {}
