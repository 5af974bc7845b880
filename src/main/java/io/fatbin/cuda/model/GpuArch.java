package io.fatbin.cuda.model;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A GPU architecture such as {@code sm_80} or {@code sm_90a}.
 *
 * @param suffix empty, {@code a} (this GPU only) or {@code f} (this GPU's family)
 */
public record GpuArch(int number, String suffix) implements Comparable<GpuArch> {
  private static final Pattern NAME =
      Pattern.compile("(?:sm_?|compute_?)?([1-9][0-9]?)\\.?([0-9])([af]?)");

  /** Reads {@code sm_90a}, {@code compute_90a}, {@code 90a} or {@code 9.0a}. */
  public static Optional<GpuArch> parse(String text) {
    Matcher name = NAME.matcher(text.toLowerCase(Locale.ROOT));
    return name.matches()
        ? Optional.of(new GpuArch(Integer.parseInt(name.group(1) + name.group(2)), name.group(3)))
        : Optional.empty();
  }

  /** The name without {@code sm_}. */
  public String code() {
    return number + suffix;
  }

  @Override
  public int compareTo(GpuArch other) {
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
    return "sm_" + code();
  }
}
