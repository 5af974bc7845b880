package io.fatbin.cuda.model.options;

import io.fatbin.cuda.support.BuildException;

/** The {@code cuid} parameter: how each source gets its compilation unit ID, or a fixed one. */
public record CuidPolicy(Kind kind, String text) {
  /** Where the ID comes from. */
  public enum Kind {
    HASH,
    RANDOM,
    NONE,
    FIXED
  }

  public static CuidPolicy parse(String value) {
    String[] parts = value.strip().split("\\s*:\\s*", 2);
    String text = parts.length == 2 ? parts[1] : "";
    for (Kind kind : Kind.values()) {
      if (kind.name().equalsIgnoreCase(parts[0]) && (kind == Kind.FIXED) != text.isEmpty()) {
        return new CuidPolicy(kind, text);
      }
    }
    throw BuildException.badValue("cuid", value, "one of: hash, random, none, fixed:TEXT");
  }
}
