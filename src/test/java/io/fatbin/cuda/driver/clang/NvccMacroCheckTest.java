package io.fatbin.cuda.driver.clang;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import java.util.List;
import org.junit.Test;

/** Which tests of nvcc's own macros send a source to nvcc. */
public class NvccMacroCheckTest {
  @Test
  public void branchThatClangWouldMissIsFoundOnItsLine() {
    for (String text :
        List.of(
            "\n\n#ifdef __NVCC__\nint gpu;\n#endif\n",
            "/* a\n"
                + "b */\n"
                + "  #  if defined(X) && \\\n"
                + " defined __NVCC__ // c\n"
                + "#else\n"
                + "#define CPU\n"
                + "#endif\n",
            "#ifdef __clang__\r\n#endif\r\n#ifndef __NVCC__\r\n#error\r\n#endif",
            "#if A\n// __clang__\n#elif __CUDACC_DEVICE_ATOMIC_BUILTINS__\nint x;\n#endif\n",
            "#if defined(__CUDACC__)\r\r#define GPU __NVCC__\r#endif\r",
            "#if 0\n#else\n#ifdef __NVCC__\nint gpu;\n#endif\n#endif\n",
            "#if 0\nint a;\n#elif __NVCC__\nint gpu;\n#endif\n",
            "#ifdef _WIN32\n#else\n#ifdef __NVCC__\nint gpu;\n#endif\n#endif\n",
            "\n#if !defined(_WIN32)\n#ifdef __NVCC__\nint gpu;\n#endif\n#endif\n",
            "\n#if defined(_WIN32) || A\n#ifdef __NVCC__\nint gpu;\n#endif\n#endif\n",
            "\n\n#if defined(__CUDACC__) && defined(__NVCC__)\nint gpu;\n#endif\n")) {
      assertContains(NvccMacroCheck.firstError(text), "3:1: error: __", " needs nvcc");
    }
  }

  @Test
  public void testThatCannotMatterIsPassed() {
    for (String text :
        List.of(
            "// #ifdef __NVCC__\nconst char *s = \"__NVCC__\"; /* __NVCC__ */ int MY__NVCC__;\n",
            "#ifdef __NVCC__\n#pragma nv_diag_suppress 177\n#endif\n",
            "#if defined(__NVCC__) || (defined(__clang__) && defined(__CUDA__))\n"
                + "int gpu;\n"
                + "#endif\n",
            "#ifdef __NVCC__\nint a;\n#elif defined(__clang__)\nint b;\n#endif\n",
            "#ifndef __clang__\n#ifdef __NVCC__\nint a;\n#endif\n#endif\n",
            "#if defined(__NVCC__) || defined(__CUDACC__)\nint gpu;\n#endif\n",
            "#if defined( _WIN32 ) || defined(_WIN64)\n#ifndef __NVCC__\nint a;\n#endif\n#endif\n",
            "#ifdef _MSC_VER // only\n#define A __NVCC__\n#endif\n",
            "#if 0\n#ifdef __NVCC__\nint a;\n#endif\n#endif\n")) {
      assertEquals(text, "", NvccMacroCheck.firstError(text));
    }
  }
}
