package io.fatbin.cuda.conformance;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A call of a function with arguments of these types. */
record Call(String function, List<String> types) {
  static final String HEADERS =
      "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <cuda_fp8.h>\n";

  private static final Pattern ATTRIBUTE =
      Pattern.compile("__attribute__ ?\\(\\((?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*\\)\\)");
  private static final Pattern DECLARATION =
      Pattern.compile("[\\w\\s:*\"]*[\\s*](\\w+)\\s*\\(([^()]*)\\)[^=]*");
  private static final Pattern NAMED =
      Pattern.compile(
          "(.*[\\w*&].*[\\s*&]|\\w+ )(?!(?:int|long|short|char|float|double|const)$)\\w+");

  /**
   * The runtime's API, the votes of GPUs before Volta, and what the headers only use among
   * themselves.
   */
  private static final Pattern NOT_FOR_KERNELS =
      Pattern.compile(
          "_*cuda.*|.*_impl|__internal_.*|__nv_(tex|itex|surf|isurf|atomic)\\w*|(__)?(all|any|ballot)");

  private static final List<String> NUMBERS =
      List.of("int", "unsigned", "long long", "float", "double");

  /** The calls of all functions in the toolkit's headers, with their mixes. */
  static Set<Call> ofToolkit(Compilers compilers) throws IOException {
    Set<Call> all = declaredIn(compilers.nvcc(HEADERS, "-E").text());
    List.copyOf(all).forEach(call -> all.addAll(call.mixes()));
    return all;
  }

  /** One call for each function that a preprocessed text declares for the device. */
  private static Set<Call> declaredIn(String preprocessed) {
    Set<Call> calls = new LinkedHashSet<>();
    String text =
        preprocessed.replaceAll("(?m)^#.*", "").replaceAll("\"(?!C\")(\\\\.|[^\"\\\\\n])*+\"", "");
    Deque<Boolean> bodies = new ArrayDeque<>();
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == ';' || c == '{' || c == '}') {
        String head = text.substring(start, i).replaceAll("\\s+", " ").strip();
        if (!bodies.contains(true) && head.contains("__attribute__((device))")) {
          parse(head).ifPresent(calls::add);
        }
        if (c == '{') {
          bodies.push(!head.startsWith("extern") || head.contains("("));
        } else if (c == '}') {
          bodies.pop();
        }
        start = i + 1;
      }
    }
    return calls;
  }

  private static Optional<Call> parse(String head) {
    String plain =
        ATTRIBUTE.matcher(head).replaceAll("").replaceAll("noexcept ?\\(true\\)|throw ?\\(\\)", "");
    Matcher declaration = DECLARATION.matcher(plain);
    if (!declaration.matches()
        || plain.contains("...")
        || plain.contains("operator")
        || NOT_FOR_KERNELS.matcher(declaration.group(1)).matches()) {
      return Optional.empty();
    }
    List<String> types = new ArrayList<>();
    for (String parameter : declaration.group(2).split(",")) {
      String type = parameter.replaceFirst("=.*", "").strip().replaceFirst("^const ([^*]*)$", "$1");
      Matcher named = NAMED.matcher(type);
      type =
          (named.matches() ? named.group(1) : type)
              .replace("&", "")
              .replaceFirst("const\\s*$", "")
              .strip();
      if (!type.isEmpty() && !type.equals("void")) {
        types.add(type);
      }
    }
    return Optional.of(new Call(declaration.group(1), types));
  }

  /** For a function of the C library, the calls with every mix of number types, and some in std. */
  private List<Call> mixes() {
    boolean numeric = types.stream().allMatch(type -> type.equals("double"));
    if (!numeric || types.isEmpty() || types.size() > 3 || function.matches("__.*|make_.*")) {
      return List.of();
    }
    List<Call> calls = new ArrayList<>();
    for (String first : NUMBERS) {
      for (String rest : types.size() == 1 ? List.of(first) : NUMBERS) {
        List<String> mix = new ArrayList<>(Collections.nCopies(types.size(), rest));
        mix.set(0, first);
        calls.add(new Call(function, mix));
        calls.addAll(
            first.equals("float") ? List.of(new Call("std::" + function, mix)) : List.of());
      }
    }
    return calls;
  }

  /** Whether fast math bears on it. */
  boolean isOfFloats() {
    return Set.of("float", "float *", "int").containsAll(types) && types.contains("float");
  }

  /** A parameter for each argument, with names that begin alike. */
  String parameters(String prefix) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> ", " + types.get(i) + " " + prefix + i)
        .collect(Collectors.joining());
  }

  /**
   * The call as C++, with those parameters. No compiler can tell where an untyped pointer leads.
   */
  String with(String prefix) {
    return IntStream.range(0, types.size())
        .mapToObj(i ->
            types.get(i).equals("const void *")
                ? "(const void *)~(size_t)" + prefix + i
                : prefix + i)
        .collect(Collectors.joining(", ", function + "(", ")"));
  }

  @Override
  public String toString() {
    return function + "(" + String.join(", ", types) + ")";
  }
}
