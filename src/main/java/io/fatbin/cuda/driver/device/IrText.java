package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.binary.OffloadImage;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and rewrites LLVM IR in its text form. */
public final class IrText {
  private static final String NAME = "@([\\w$.]+)";
  private static final Pattern RENAMED =
      Pattern.compile("(?m)^@(([\\w$]+?)(?:__static__|\\.static\\.)\\w+) = ");
  private static final Pattern GLOBAL =
      Pattern.compile("(?m)^(?:(define|declare) ([^@\\n]*)" + NAME + "|" + NAME + " = (\\S+))");
  private static final Pattern STRING = Pattern.compile("\\[(\\d+) x i8] c\"([^\"\\n]*)\"");
  private static final Pattern BY_INODE =
      Pattern.compile(
          "(?<=__omp_offloading_)_?[0-9a-f]+_[0-9a-f]+(?=_)|(?<=_)[0-9a-f]+(?=_decl_tgt_ref_ptr)");

  private static final Pattern REGION =
      Pattern.compile("(?m)^@\\S*__omp_offloading_\\S+\\.region_id = ");
  private static final Pattern KERNEL =
      Pattern.compile("(?m)^define [^@\\n]*protected [^@\\n]*@__omp_offloading_");

  private static final Pattern VARIABLE_BY_INODE =
      Pattern.compile("(?m)^!\\d+ = !\\{i32 1, !\"(__omp_offloading_|\\S*_decl_tgt_ref_ptr\")");

  private static final Pattern OFFSET =
      Pattern.compile("(?m), !srcloc !\\d+(?=(, ![\\w.]+ !\\d+)*$)");

  private IrText() {}

  /** IR from clang's front end, as that would have written it for another arch. */
  public static String retargeted(String ir, GpuArch from, GpuArch to) {
    int attributes = Math.max(0, ir.indexOf("\nattributes #"));
    return ir.substring(0, attributes)
        + ir.substring(attributes)
            .replace("\"target-cpu\"=\"" + from + "\"", "\"target-cpu\"=\"" + to + "\"")
            .replaceAll("(\"target-features\"=\"[^\"]*\\+)" + from + "\\b", "$1" + to);
  }

  /** Inline assembly carries its offset among all sources read, which a preamble shifts. */
  public static String withoutOffsets(String ir) {
    return OFFSET.matcher(ir).replaceAll("");
  }

  /**
   * Modules that differ in whether they flush to zero cannot be joined. Once libdevice is in, each
   * function says so for itself.
   */
  public static String withoutFlushSetting(String ir) {
    return ir.replace("\"nvvm-reflect-ftz\", i32 1}", "\"nvvm-reflect-ftz\", i32 0}");
  }

  /** How many target regions the host's IR launches. */
  public static long regions(String ir) {
    return REGION.matcher(ir).results().count();
  }

  /** Whether the host's IR lists a link variable or an indirect function for the device. */
  public static boolean listsVariablesByInode(String ir) {
    return VARIABLE_BY_INODE.matcher(ir).find();
  }

  /** How many target regions a device's IR defines. */
  public static long kernels(String ir) {
    return KERNEL.matcher(ir).results().count();
  }

  /** Rewrites file-local variables as {@link PtxRewriter} does, before modules are joined. */
  public static String withRenamedVariables(String ir) {
    String result = ir;
    for (Matcher variable = RENAMED.matcher(ir); variable.find(); ) {
      String old = Pattern.quote("@" + variable.group(2));
      Matcher declaration = Pattern.compile("(?m)^" + old + " = external .*\\n").matcher(result);
      if (declaration.find()) {
        String renamed = Matcher.quoteReplacement("@" + variable.group(1));
        result = declaration.replaceFirst("").replaceAll(old + "(?![\\w$.])", renamed);
      }
    }
    return result;
  }

  /**
   * Clang names an OpenMP target region after its file's inode. That differs between checkouts, and
   * changes when an editor saves: a host pass and a cached device pass would then disagree.
   */
  public static String withStableRegions(String ir, String id) {
    String sized = STRING.matcher(ir).replaceAll(string -> resized(string, id));
    return BY_INODE.matcher(sized).replaceAll(id);
  }

  /** A string constant, with the length that it will have once the ID is in it. */
  private static String resized(MatchResult string, String id) {
    String text = string.group(2);
    int growth = BY_INODE.matcher(text).replaceAll(id).length() - text.length();
    long size = Long.parseLong(string.group(1)) + growth;
    return Matcher.quoteReplacement("[" + size + " x i8] c\"" + text + "\"");
  }

  /** The names that the IR exports and those that it needs, as an offload image lists them. */
  public static Map<String, String> symbols(String ir) {
    StringJoiner defined = new StringJoiner(" ");
    StringJoiner needed = new StringJoiner(" ");
    for (Matcher global = GLOBAL.matcher(ir); global.find(); ) {
      boolean function = global.group(1) != null;
      String linkage = function ? global.group(2) : global.group(5);
      String name = global.group(function ? 3 : 4);
      if (!name.startsWith("llvm.")
          && !linkage.startsWith("internal")
          && !linkage.startsWith("private")) {
        (linkage.equals("external") || "declare".equals(global.group(1)) ? needed : defined)
            .add(name);
      }
    }
    return Map.of(OffloadImage.DEFINED, defined.toString(), OffloadImage.NEEDED, needed.toString());
  }
}
