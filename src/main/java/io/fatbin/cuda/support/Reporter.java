package io.fatbin.cuda.support;

/** Where the build's messages go. */
public interface Reporter {
  void info(String message);

  void warn(String message);

  void error(String message);

  /** Says something that holds for the whole build, unless an earlier goal has said it. */
  void infoOnce(String message);

  /** Warns, unless an earlier goal of this build has given the same warning. */
  void warnOnce(String message);
}
