package io.fatbin.cuda.model.options;

/** Which side of a CUDA source is compiled. */
public enum Mode {
  FULL,
  HOST_ONLY,
  DEVICE_ONLY
}
