package io.fatbin.cuda.testkit;

/** The category of tests that are about clang itself, and are left out of the run with nvcc. */
public interface ClangOnly {}
