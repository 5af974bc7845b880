package io.fatbin.cuda;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.Assert.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.NullMarked;
import org.junit.Test;

/** Imports follow the flow of data, one way. */
public class ArchitectureTest {
  private static final String ROOT = "io.fatbin.cuda.";
  private static final List<String> LAYERS =
      List.of(
          "mojo",
          "build",
          "report",
          "testing",
          "artifact",
          "driver",
          "toolchain",
          "binary",
          "engine",
          "process",
          "fs",
          "model",
          "support");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.fatbin.cuda");

  @Test
  public void noPackageUsesOneAboveIt() {
    for (int i = 1; i < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(ROOT + LAYERS.get(i) + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(LAYERS.subList(0, i)))
          .check(CLASSES);
    }
    noClasses().should().resideOutsideOfPackages(packages(LAYERS)).check(CLASSES);
  }

  @Test
  public void subpackagesHaveNoCycles() {
    slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  public void onlyTheMojosKnowMaven() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "mojo..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.maven..", "org.eclipse.aether..")
        .check(CLASSES);
  }

  @Test
  public void theEngineKnowsNothingOfCuda() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("engine", "process", "fs")))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + "model..")
        .check(CLASSES);
  }

  @Test
  public void packagesAreSmallAndDescribed() {
    Map<String, Long> sizes =
        CLASSES.stream()
            .filter(each -> each.isTopLevelClass() && !each.getSimpleName().equals("package-info"))
            .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
    sizes.forEach((name, size) -> {
      assertTrue(name + " has " + size + " classes; split it", size <= 16);
      assertTrue(name, CLASSES.getPackage(name).isAnnotatedWith(NullMarked.class));
    });
  }

  @Test
  public void noStateOutlivesABuild() {
    fields().that().areStatic().should().beFinal().check(CLASSES);
  }

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> ROOT + layer + "..").toArray(String[]::new);
  }
}
