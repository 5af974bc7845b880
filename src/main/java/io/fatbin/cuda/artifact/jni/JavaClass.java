package io.fatbin.cuda.artifact.jni;

import io.fatbin.cuda.support.BuildException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The parts of a class file that a JNI header is made from: native methods and constants. */
final class JavaClass extends ClassVisitor {
  private final Map<String, Object> constants = new LinkedHashMap<>();
  private final List<Method> natives = new ArrayList<>();
  private final Map<String, String> outers = new HashMap<>();
  private String name = "";
  private @Nullable String parent;
  private boolean local;

  /** A native method. */
  record Method(String name, String descriptor, boolean isStatic) {}

  private JavaClass() {
    super(Opcodes.ASM9);
  }

  static JavaClass read(String file, byte[] bytes) {
    JavaClass read = new JavaClass();
    try {
      // ASM refuses versions that it has not heard of, but the parts that are read do not change.
      ByteBuffer.wrap(bytes).putShort(6, (short) Opcodes.V17);
      new ClassReader(bytes).accept(read, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new BuildException(e, "%s is no valid class file. Run mvn clean.", file);
    }
    return read;
  }

  /** The name as the JVM has it: {@code a/Outer$Inner}. */
  String name() {
    return name;
  }

  /** The name as a source has it: {@code a.Outer.Inner}. */
  String sourceName() {
    String text = name;
    for (String outer = outers.get(name);
        outer != null && outer.length() < text.length();
        outer = outers.get(outer)) {
      text = outer + "." + text.substring(outer.length() + 1);
    }
    return text.replace('/', '.');
  }

  Optional<String> parent() {
    return Optional.ofNullable(parent);
  }

  /** Whether it is declared inside a method; javac writes no header for those. */
  boolean isLocal() {
    return local;
  }

  /** The static fields of primitive types that have a constant value. */
  Map<String, Object> constants() {
    return constants;
  }

  List<Method> natives() {
    return natives;
  }

  @Override
  public void visit(
      int version,
      int access,
      String own,
      @Nullable String signature,
      @Nullable String superName,
      String[] interfaces) {
    name = own;
    parent = superName;
  }

  @Override
  public void visitOuterClass(String owner, @Nullable String method, @Nullable String descriptor) {
    local = true;
  }

  @Override
  public void visitInnerClass(
      String inner, @Nullable String outer, @Nullable String simple, int access) {
    if (outer != null) {
      outers.put(inner, outer);
    }
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int access,
      String field,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    if ((access & Opcodes.ACC_STATIC) != 0 && value instanceof Number) {
      constants.put(field, value);
    }
    return null;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access,
      String method,
      String descriptor,
      @Nullable String signature,
      String[] exceptions) {
    if ((access & Opcodes.ACC_NATIVE) != 0) {
      natives.add(new Method(method, descriptor, (access & Opcodes.ACC_STATIC) != 0));
    }
    return null;
  }
}
