package io.fatbin.cuda.artifact.jni;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the native methods that would throw {@code UnsatisfiedLinkError}. */
final class JniCheck {
  private final Set<String> exported = new HashSet<>();
  private final Map<Path, List<Elf.Section>> registering = new HashMap<>();

  private JniCheck(List<Path> libraries) throws IOException {
    for (Path file : libraries) {
      Elf library = Elf.read(file);
      List<String> names =
          library.dynamicSymbols().stream()
              .filter(Elf.Symbol::defined)
              .map(Elf.Symbol::name)
              .toList();
      exported.addAll(names);
      if (names.stream()
          .anyMatch(name -> name.equals("JNI_OnLoad") || name.endsWith("_registerNatives"))) {
        registering.put(file, library.sections(".rodata"));
      }
    }
  }

  static void run(List<JavaClass> classes, List<Path> libraries) throws IOException {
    if (classes.isEmpty()) {
      return;
    }
    JniCheck check = new JniCheck(libraries);
    List<String> missing = new ArrayList<>();
    for (JavaClass owner : classes) {
      for (JavaClass.Method method : owner.natives()) {
        if (!check.provides(owner, method)) {
          String function = JniNames.function(owner, method);
          missing.add("  " + owner.sourceName() + "." + method.name() + " needs " + function);
        }
      }
    }
    if (!missing.isEmpty()) {
      throw new BuildException(
          "The library lacks native methods:\n"
              + "%s\n"
              + "Define each with the signature in its class's header, and include that header. If"
              + " they come from elsewhere, set jniCheck to false.",
          String.join("\n", missing));
    }
  }

  private boolean provides(JavaClass owner, JavaClass.Method method) throws IOException {
    return exported.contains(JniNames.function(owner, method))
        || exported.contains(JniNames.longFunction(owner, method))
        || mayRegister(method.name());
  }

  /** A library that calls {@code RegisterNatives} holds the method's name as a C string. */
  private boolean mayRegister(String name) throws IOException {
    for (Map.Entry<Path, List<Elf.Section>> library : registering.entrySet()) {
      for (Elf.Section constants : library.getValue()) {
        if (FileText.contains(
            library.getKey(), constants.offset(), constants.size(), name + "\0")) {
          return true;
        }
      }
    }
    return false;
  }
}
