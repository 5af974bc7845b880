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

  /** The name that clang gives its bundle of images. */
  public String fatbinType() {
    return this == HIP ? "hip-fatbin" : "cuda-fatbin";
  }

  /** Clang's name for a source of some language. HIP takes {@code .cu} files as its own. */
  public String sourceType(String language) {
    return this == HIP ? "hip" : language;
  }

  /** The device's target triple. */
  public String triple() {
    return triple;
  }
}
