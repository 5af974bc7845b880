package io.fatbin.cuda.driver.headers;

import java.util.ArrayList;
import java.util.List;

/** How the flags for preambles get past clang's driver to a pass's front end. */
public enum Route {
  /** The pass has no preambles. */
  NONE,
  /** The driver runs one front end. */
  DIRECT,
  /** OpenMP's host side, which also runs at the start of each device pass. */
  HOST_SIDE,
  /** OpenMP's device side. */
  DEVICE_SIDE;

  List<String> toFrontEnd(String... flags) {
    if (this == HOST_SIDE || this == DEVICE_SIDE) {
      // The driver refuses -Xclang for one side.
      return List.of(
          this == HOST_SIDE ? "-Xarch_host" : "-Xarch_device", "-Wp," + String.join(",", flags));
    }
    List<String> forwarded = new ArrayList<>();
    for (String flag : flags) {
      forwarded.addAll(List.of("-Xclang", flag));
    }
    return forwarded;
  }

  /** The driver's flags that stop after the front end, and leave its target as in a compile. */
  List<String> frontEndOnly() {
    return this == DEVICE_SIDE ? List.of("-c", "-emit-llvm") : List.of("-S");
  }
}
