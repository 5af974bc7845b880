package io.fatbin.cuda.model.gpu;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A GPU architecture such as {@code sm_80}, {@code sm_90a} or AMD's {@code gfx90a}.
 *
 * @param suffix for NVIDIA empty, {@code a} (this GPU only) or {@code f} (this GPU's family)
 */
public record GpuArch(boolean amd, int number, String suffix) implements Comparable<GpuArch> {
  private static final Pattern NAME =
      Pattern.compile("(?:sm_?|compute_?)?([1-9][0-9]?)\\.?([0-9])([af]?)");
  private static final Pattern AMD_NAME = Pattern.compile("gfx([1-9][0-9]{1,2})([0-9a-f])");

  /** Reads {@code sm_90a}, {@code compute_90a}, {@code 90a}, {@code 9.0a} or {@code gfx90a}. */
  public static Optional<GpuArch> parse(String text) {
    Matcher name = NAME.matcher(text.toLowerCase(Locale.ROOT));
    if (name.matches()) {
      return Optional.of(
          new GpuArch(false, Integer.parseInt(name.group(1) + name.group(2)), name.group(3)));
    }
    return name.usePattern(AMD_NAME).matches()
        ? Optional.of(new GpuArch(true, Integer.parseInt(name.group(1)), name.group(2)))
        : Optional.empty();
  }

  /** The name without {@code sm_}. */
  public String code() {
    return number + suffix;
  }

  /** Whether finished machine code for this arch runs on the other. */
  public boolean runsOn(GpuArch gpu) {
    boolean laterMinor =
        number / 10 == gpu.number / 10 && number < gpu.number && !suffix.equals("a");
    return equals(gpu) || (!amd && !gpu.amd && (number == gpu.number || laterMinor));
  }

  @Override
  public int compareTo(GpuArch other) {
    if (amd != other.amd) {
      return Boolean.compare(amd, other.amd);
    }
    return number != other.number
        ? Integer.compare(number, other.number)
        : suffix.compareTo(other.suffix);
  }

  // A record's own equals and hashCode take long to start, and every build would pay for it.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GpuArch arch && compareTo(arch) == 0;
  }

  @Override
  public int hashCode() {
    return code().hashCode();
  }

  @Override
  public String toString() {
    return (amd ? "gfx" : "sm_") + code();
  }
}
