package io.fatbin.cuda.driver.device;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives the loads and stores of tensor-core fragments an address space. LLVM infers none for these
 * intrinsics, but it does fold a test for one. So each is wrapped in such a test.
 */
final class WmmaAccesses {
  private static final Pattern NAME =
      Pattern.compile("@llvm\\.nvvm\\.(wmma\\.\\w+\\.(?:load|store)\\.[\\w.]+)\\.p0\\(");
  private static final Pattern DECLARATION =
      Pattern.compile("declare (.*) " + NAME.pattern() + "ptr[^,]*((?:, [^,]+?)*)\\)( #\\d+)?");

  /** LLVM reads a call of an intrinsic that is not declared. */
  private static final String WRAPPER =
      """
      define internal RESULT @NAME(ptr %p PARAMETERS) alwaysinline convergent nounwind {
        %shared = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
        br i1 %shared, label %space3, label %other
      other:
        %global = call i1 @llvm.nvvm.isspacep.global(ptr %p)
        br i1 %global, label %space1, label %space0
      """;

  private WmmaAccesses() {}

  /** Redirects a call, or replaces a declaration by the wrapper. */
  static String rewrite(String line) {
    Matcher declaration = DECLARATION.matcher(line);
    if (!declaration.matches()) {
      return NAME.matcher(line).replaceFirst("@$1(");
    }
    String result = declaration.group(1);
    String name = declaration.group(2);
    StringBuilder parameters = new StringBuilder();
    String[] types = declaration.group(3).split(", ");
    for (int i = 1; i < types.length; i++) {
      parameters.append(", ").append(types[i]).append(" %a").append(i);
    }
    String head = WRAPPER.replace("RESULT", result).replace("NAME", name);
    StringBuilder wrapper = new StringBuilder(head.replace(" PARAMETERS", parameters));
    for (int space : List.of(3, 1, 0)) {
      String type = "ptr addrspace(" + space + ")";
      String value = result.equals("void") ? "" : "%r" + space;
      wrapper
          .append("space" + space + ":\n")
          .append(space == 0 ? "" : "  %p" + space + " = addrspacecast ptr %p to " + type + "\n")
          .append(value.isEmpty() ? "  " : "  " + value + " = ")
          .append("call " + result + " @llvm.nvvm." + name + ".p" + space)
          .append("(" + type + (space == 0 ? " %p" : " %p" + space) + parameters + ")\n")
          .append("  ret " + result + " " + value + "\n");
    }
    return wrapper + "}";
  }
}
