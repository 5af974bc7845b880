package io.fatbin.cuda.driver;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Sorts the objects of a module's tests into programs, by their symbols. */
final class TestPrograms {
  private static final List<String> REGISTERS_CASE =
      List.of(
          "_ZN7testing8internal23MakeAndRegisterTestInfo",
          "_ZN7testing8internal30ParameterizedTestSuiteRegistry",
          "_ZN5Catch7AutoRegC");
  private static final List<String> RUNS_CASES =
      List.of("_ZN7testing8UnitTest3Run", "_ZN5Catch7SessionC");

  /** One source's object. */
  private record Part(String name, Path object, boolean main, boolean cases, boolean runsCases) {}

  private final List<Part> parts = new ArrayList<>();

  TestPrograms(Project project, List<Source> sources, List<Path> objects) throws IOException {
    for (int i = 0; i < objects.size(); i++) {
      List<Elf.Symbol> symbols = Elf.read(project.directory().resolve(objects.get(i))).symbols();
      String name = sources.get(i).name().replaceFirst("\\.[^.]*$", "");
      parts.add(
          new Part(
              name,
              objects.get(i),
              hasMain(symbols),
              names(symbols, REGISTERS_CASE),
              names(symbols, RUNS_CASES)));
    }
  }

  /**
   * The objects of each program, by its name. A source that is no program serves them all.
   *
   * @param single the name of the one program, if a framework's library has the main function
   * @param perSource whether a source with a framework's cases is a program too
   */
  Map<String, List<Path>> programs(String single, boolean perSource) {
    boolean split = perSource && parts.stream().anyMatch(Part::cases);
    if (perSource && !split && parts.stream().noneMatch(Part::main)) {
      throw new BuildException(
          "error: testPerSource is set, but no source has a case of GoogleTest or Catch2.");
    }
    Predicate<Part> isRunner = part -> split && part.main && part.runsCases && !part.cases;
    Predicate<Part> isProgram =
        part -> (part.main || (split && part.cases)) && !isRunner.test(part);
    Map<String, List<Path>> programs = new TreeMap<>();
    for (Part part : parts.stream().filter(isProgram).toList()) {
      List<Path> objects = new ArrayList<>(List.of(part.object));
      objects.addAll(objects(other -> !isProgram.test(other) && !(other.main && part.main)));
      if (programs.put(part.name, objects) != null) {
        throw new BuildException("error: two sources are the test " + part.name + ". Rename one.");
      }
    }
    return programs.isEmpty() ? Map.of(single, objects(_ -> true)) : programs;
  }

  private List<Path> objects(Predicate<Part> wanted) {
    return parts.stream().filter(wanted).map(Part::object).toList();
  }

  static boolean hasMain(Project project, Path object) throws IOException {
    return hasMain(Elf.read(project.directory().resolve(object)).symbols());
  }

  private static boolean hasMain(List<Elf.Symbol> symbols) {
    return symbols.stream()
        .anyMatch(symbol -> symbol.name().equals("main") && symbol.defined() && !symbol.local());
  }

  private static boolean names(List<Elf.Symbol> symbols, List<String> prefixes) {
    return symbols.stream()
        .anyMatch(symbol -> prefixes.stream().anyMatch(symbol.name()::startsWith));
  }
}
