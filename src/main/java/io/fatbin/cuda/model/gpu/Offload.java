package io.fatbin.cuda.model.gpu;

/** How a source's code gets onto a GPU. */
public enum Offload {
  NONE(""),
  CUDA("nvptx64-nvidia-cuda"),
  HIP("amdgcn-amd-amdhsa"),
  OPENMP("nvptx64-nvidia-cuda");

  private final String triple;

  Offload(String triple) {
    this.triple = triple;
  }

  /** The device's target triple. */
  public String triple() {
    return triple;
  }
}
