package io.fatbin.cuda.testkit;

/** The category of tests that take too long for every run. See docs/architecture.md. */
public interface Slow {}
