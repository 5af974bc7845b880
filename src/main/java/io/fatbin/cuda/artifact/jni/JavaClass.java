package io.fatbin.cuda.artifact.jni;

import io.fatbin.cuda.support.BuildException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.InnerClassInfo;
import java.lang.classfile.attribute.InnerClassesAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.constant.ConstantDesc;
import java.lang.reflect.AccessFlag;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The parts of a class file that a JNI header is made from.
 *
 * @param name the name as the JVM has it: {@code a/Outer$Inner}
 * @param sourceName the name as a source has it: {@code a.Outer.Inner}
 * @param isLocal whether it is declared inside a method; javac writes no header for those
 * @param constants the static fields of primitive types that have a constant value
 */
record JavaClass(
    String name,
    String sourceName,
    Optional<String> parent,
    boolean isLocal,
    Map<String, Object> constants,
    List<Method> natives) {
  /** A native method. */
  record Method(String name, String descriptor, boolean isStatic) {}

  static JavaClass read(String file, byte[] bytes) {
    try {
      // The JDK refuses versions after its own, but the parts that are read do not change.
      ByteBuffer.wrap(bytes).putShort(6, (short) ClassFile.JAVA_25_VERSION);
      ClassModel model = ClassFile.of().parse(bytes);
      return new JavaClass(
          model.thisClass().asInternalName(),
          sourceName(model),
          model.superclass().map(ClassEntry::asInternalName),
          model.findAttribute(Attributes.enclosingMethod()).isPresent(),
          constants(model),
          model.methods().stream()
              .filter(method -> method.flags().has(AccessFlag.NATIVE))
              .map(JavaClass::method)
              .toList());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new BuildException(e, "%s is no valid class file. Run mvn clean.", file);
    }
  }

  private static String sourceName(ClassModel model) {
    Map<String, String> outers = new HashMap<>();
    for (InnerClassInfo inner :
        model
            .findAttribute(Attributes.innerClasses())
            .map(InnerClassesAttribute::classes)
            .orElse(List.of())) {
      inner
          .outerClass()
          .ifPresent(
              outer -> outers.put(inner.innerClass().asInternalName(), outer.asInternalName()));
    }
    String text = model.thisClass().asInternalName();
    for (String outer = outers.get(text);
        outer != null && outer.length() < text.length();
        outer = outers.get(outer)) {
      text = outer + "." + text.substring(outer.length() + 1);
    }
    return text.replace('/', '.');
  }

  private static Map<String, Object> constants(ClassModel model) {
    Map<String, Object> constants = new LinkedHashMap<>();
    for (FieldModel field : model.fields()) {
      Optional<ConstantDesc> value =
          field
              .findAttribute(Attributes.constantValue())
              .map(each -> each.constant().constantValue());
      if (field.flags().has(AccessFlag.STATIC) && value.orElse(null) instanceof Number number) {
        constants.put(field.fieldName().stringValue(), number);
      }
    }
    return constants;
  }

  private static Method method(MethodModel method) {
    return new Method(
        method.methodName().stringValue(),
        method.methodType().stringValue(),
        method.flags().has(AccessFlag.STATIC));
  }
}
