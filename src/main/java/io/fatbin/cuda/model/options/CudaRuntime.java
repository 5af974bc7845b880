package io.fatbin.cuda.model.options;

/** How the CUDA runtime library is linked. */
public enum CudaRuntime {
  STATIC,
  SHARED,
  NONE
}
