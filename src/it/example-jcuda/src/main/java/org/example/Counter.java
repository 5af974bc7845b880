package org.example;

import static jcuda.driver.JCudaDriver.*;

import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;

/** Launches an embedded kernel through JCuda. */
public final class Counter {
  private Counter() {}

  /** The numbers from 1 to n, which is at most 1024. */
  public static int[] upTo(int n) {
    setExceptionsEnabled(true);
    cuInit(0);
    CUdevice device = new CUdevice();
    cuDeviceGet(device, 0);
    CUcontext context = new CUcontext();
    cuCtxCreate(context, 0, device);
    try {
      CUmodule module = new CUmodule();
      cuModuleLoadData(module, KernelsLoader.image("count.ptx"));
      CUfunction count = new CUfunction();
      cuModuleGetFunction(count, module, "count");

      int[] numbers = new int[n];
      CUdeviceptr out = new CUdeviceptr();
      cuMemAlloc(out, (long) n * Sizeof.INT);
      cuLaunchKernel(count, 1, 1, 1, n, 1, 1, 0, null, Pointer.to(Pointer.to(out)), null);
      cuMemcpyDtoH(Pointer.to(numbers), out, (long) n * Sizeof.INT);
      return numbers;
    } finally {
      cuCtxDestroy(context);
    }
  }
}
