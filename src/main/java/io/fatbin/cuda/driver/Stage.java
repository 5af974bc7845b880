package io.fatbin.cuda.driver;

/** How far a Maven goal takes the build of an executable or library. */
public enum Stage {
  DEVICE_COMPILE,
  FATBIN,
  HOST_COMPILE,
  COMPILE,
  LINK
}
