package io.fatbin.cuda.model.gpu;

import io.fatbin.cuda.support.BuildException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code gpuArchs} parameter. With neither targets nor keywords it asks for the default.
 *
 * @param keywords the words whose meaning depends on the toolchain or the machine
 */
public record ArchList(List<GpuTarget> targets, List<Keyword> keywords) {
  /** A word that stands for several archs. */
  public enum Keyword {
    ALL,
    ALL_MAJOR,
    NATIVE
  }

  private static final Pattern SEPARATOR = Pattern.compile("[,;\\s\\u00a0\"']+");
  private static final Pattern ITEM = Pattern.compile("(.*?)(\\+ptx|-real|-virtual)?");

  public static ArchList parse(String text) {
    List<GpuTarget> targets = new ArrayList<>();
    Set<Keyword> keywords = new TreeSet<>();
    for (String word : SEPARATOR.split(text)) {
      switch (word.toLowerCase(Locale.ROOT)) {
        case "" -> {}
        case "all" -> keywords.add(Keyword.ALL);
        case "all-major", "all_major" -> keywords.add(Keyword.ALL_MAJOR);
        case "native" -> keywords.add(Keyword.NATIVE);
        default -> targets.add(target(word));
      }
    }
    return new ArchList(GpuTarget.merge(targets), List.copyOf(keywords));
  }

  private static GpuTarget target(String word) {
    Matcher item = ITEM.matcher(word.toLowerCase(Locale.ROOT));
    Optional<GpuArch> arch = item.matches() ? GpuArch.parse(item.group(1)) : Optional.empty();
    if (arch.isPresent()) {
      boolean cubin = !item.group(1).startsWith("compute") && !"-virtual".equals(item.group(2));
      boolean ptx = !"-real".equals(item.group(2)) && !arch.get().amd();
      if (cubin || ptx) {
        return new GpuTarget(arch.get(), cubin, ptx);
      }
    }
    String forms = "sm_80, 8.0+PTX, 80-real, compute_80, sm_90a, gfx90a, all, all-major or native";
    throw BuildException.badValue("gpuArchs", word, "forms such as " + forms);
  }
}
