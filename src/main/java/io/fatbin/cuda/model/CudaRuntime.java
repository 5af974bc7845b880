package io.fatbin.cuda.model;

/** How the CUDA runtime library is linked. */
public enum CudaRuntime {
  STATIC,
  SHARED,
  NONE
}
