package io.fatbin.cuda.driver;

/** How much of an output a goal asks for. */
public enum Stage {
  DEVICE_COMPILE,
  FATBIN,
  HOST_COMPILE,
  COMPILE,
  LINK
}
