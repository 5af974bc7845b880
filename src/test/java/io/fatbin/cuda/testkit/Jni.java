package io.fatbin.cuda.testkit;

import java.io.IOException;

/** Writes JNI modules that have no kernel, and so build quickly. */
public final class Jni {
  private Jni() {}

  /** The class a.Api prints what its native method answer returns. */
  public static Sandbox module(Sandbox module, Pom pom, String declarations, String answer)
      throws IOException {
    return module
        .pom(pom.set("loaderClass=a.Loader"))
        .write(
            "src/main/java/a/Api.java",
            """
            package a;
            public class Api {
              static { Loader.load(); }
              public static native int answer();
              public static void main(String[] all) { System.out.print(answer()); }
            }
            """)
        .source(
            "api.cpp",
            "#include <a_Api.h>\n%s\njint Java_a_Api_answer(JNIEnv *, jclass) { return %s; }\n"
                .formatted(declarations, answer));
  }
}
