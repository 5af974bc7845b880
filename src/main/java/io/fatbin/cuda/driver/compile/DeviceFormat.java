package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.model.gpu.Offload;

/**
 * The form in which a source's device code is compiled and stored in its host object.
 *
 * @param relocatable whether it still has to go through a device link
 * @param packaged whether the host object carries it in LLVM's offload format, not in a fatbin
 * @param bitcode whether it stays LLVM bitcode until that link
 */
public record DeviceFormat(
    Offload offload, boolean relocatable, boolean packaged, boolean bitcode) {
  public static final DeviceFormat NONE = new DeviceFormat(Offload.NONE, false, false, false);
}
