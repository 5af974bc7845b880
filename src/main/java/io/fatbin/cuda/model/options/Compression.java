package io.fatbin.cuda.model.options;

import io.fatbin.cuda.support.EnumNames;
import java.util.List;

/** The {@code compress} parameter: how a fatbin's images are compressed. */
public enum Compression {
  DEFAULT,
  NONE,
  SPEED,
  BALANCE,
  SIZE;

  public List<String> fatbinaryFlags() {
    return this == DEFAULT ? List.of() : List.of("--compress-mode=" + EnumNames.of(this));
  }
}
