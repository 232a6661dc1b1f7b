package dev.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayeringTest {
  /** Each may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "base",
          "net",
          "limit",
          "rule",
          "store",
          "config",
          "waiting",
          "engine",
          "inventory",
          "fleet",
          "blocklog",
          "blocked",
          "redis",
          "[reflect|checkpoint|http|weave|integration]",
          "edit",
          "console",
          "runtime",
          "replay",
          "cli");

  private static final String BOOTSTRAP = "dev.weir.bootstrap";

  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.weir");

  @Test
  void everyClassIsInALayer() {
    classes()
        .that()
        .resideOutsideOfPackage(BOOTSTRAP)
        .should()
        .resideInAnyPackage(packages(LAYERS))
        .check(SHIPPED);
  }

  @Test
  void noLayerUsesALaterOne() {
    for (int next = 1; next < LAYERS.size(); next++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LAYERS.subList(0, next)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(LAYERS.subList(next, next + 1)))
          .check(SHIPPED);
    }
  }

  @Test
  void theBootstrapUsesOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage(BOOTSTRAP)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(BOOTSTRAP, "java..", "org.jspecify..")
        .check(SHIPPED);
  }

  @ParameterizedTest
  @CsvSource({
    "org.yaml.., config",
    "java.sql.., blocklog",
    "redis.clients.., redis",
    "net.bytebuddy.., [weave|integration]",
    "org.apache.hc.., console",
    "picocli.., cli"
  })
  void aLibraryStaysInItsLayer(String library, String layer) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of(layer)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(SHIPPED);
  }

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> "dev.weir." + layer + "..").toArray(String[]::new);
  }
}
