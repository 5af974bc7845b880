package org.example;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Calls a plain C interface through the foreign function API. */
public final class Squares {
  private static final MethodHandle GPUS = function("squares_gpus");
  private static final MethodHandle COMPUTE = function("squares_compute", ADDRESS, JAVA_INT);

  private Squares() {}

  public static int gpus() throws Throwable {
    return (int) GPUS.invokeExact();
  }

  public static float[] of(float... values) throws Throwable {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocateFrom(JAVA_FLOAT, values);
      int status = (int) COMPUTE.invokeExact(memory, values.length);
      if (status != 0) {
        throw new IllegalStateException("CUDA error " + status);
      }
      return memory.toArray(JAVA_FLOAT);
    }
  }

  private static MethodHandle function(String name, MemoryLayout... parameters) {
    SquaresLoader.load();
    return Linker.nativeLinker()
        .downcallHandle(
            SymbolLookup.loaderLookup().findOrThrow(name),
            FunctionDescriptor.of(JAVA_INT, parameters));
  }
}
