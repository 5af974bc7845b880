package io.fatbin.cuda.model;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A source's language, told by its file name. */
public enum Language {
  CUDA("cuda"),
  HIP("hip"),
  CXX("c++"),
  C("c");

  private static final Pattern HEADER =
      Pattern.compile("(?i).*\\.(cuh|h|hh|hpp|hxx|inc|inl|ipp|tpp)");

  private final String clangName;

  Language(String clangName) {
    this.clangName = clangName;
  }

  /** The name that clang's {@code -x} takes. */
  public String clangName() {
    return clangName;
  }

  public boolean isForGpus() {
    return this == CUDA || this == HIP;
  }

  public static boolean isHeader(String fileName) {
    return HEADER.matcher(fileName).matches();
  }

  public static Optional<Language> of(String fileName) {
    String extension = fileName.substring(Math.max(0, fileName.lastIndexOf('.')));
    return switch (extension.toLowerCase(Locale.ROOT)) {
      case ".cu" -> Optional.of(CUDA);
      case ".hip" -> Optional.of(HIP);
      case ".cpp", ".cc", ".cxx", ".c++" -> Optional.of(CXX);
      case ".c" -> Optional.of(extension.equals(".C") ? CXX : C);
      default -> Optional.empty();
    };
  }
}
