package dev.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayeringTest {
  /**
   * What each package may use, beside {@code base}. A line may name only packages above it. A name
   * that ends in a star stands for a package with those inside it.
   */
  private static final String MAY_USE =
      """
      base:
      net:
      reflect:
      limit:
      body:
      waiting:
      overload: limit waiting
      weave:
      checkpoint:
      rule.source: net
      rule.pattern: net rule.source
      rule.settings: net rule.pattern rule.source
      rule: net limit rule.pattern rule.source rule.settings
      rule.snapshot: net limit rule rule.pattern rule.source rule.settings
      token: net rule*
      config.yaml: limit rule
      config.fields: net limit rule* config.yaml
      config: net limit rule* token config.yaml config.fields
      config.dynamic: limit rule* config config.yaml config.fields
      store: limit waiting rule.settings
      store.memory: limit store
      store.file: limit rule.settings store
      store.remote: limit rule.settings store store.memory
      peaks: limit rule* store
      stats: rule*
      rejections: limit rule* store
      engine: net limit waiting overload rule* store peaks stats rejections
      inventory: reflect rule*
      http: net reflect body overload rule* token engine inventory
      exchange: body rule* engine http
      outbound: reflect rule* stats engine inventory http
      integration: weave rule* stats engine inventory http exchange outbound
      integration.servlet: reflect body weave rule* engine inventory http integration
      integration.body: reflect body weave rule* engine http integration integration.servlet
      integration.spring: reflect weave inventory http integration integration.servlet
      integration.webflux: reflect weave body rule* engine inventory http exchange integration integration.servlet integration.spring
      integration.apache: reflect outbound
      integration.apache4: reflect weave outbound integration integration.apache
      integration.apacheasync: reflect weave outbound integration integration.apache
      integration.apache5: reflect weave outbound integration integration.apache
      integration.method.async: reflect rule* engine
      integration.method: reflect weave checkpoint rule* config engine http integration integration.method.async
      integration.api: limit weave rule* stats engine integration
      fleet: overload rule* peaks stats engine inventory outbound
      blocklog: net limit rule.source rejections
      blocklog.table: rule.settings blocklog
      blocked: net limit rule* store rejections engine fleet
      peaks.live: limit rule* store peaks engine fleet blocked
      redis.link: net rule.settings
      redis.client: rule.settings store redis.link
      redis: limit rule* config.dynamic store inventory fleet blocklog blocked redis.client redis.link
      edit: net limit rule* config.dynamic inventory fleet
      console.server: store
      console: net limit overload rule* config* store stats rejections engine inventory fleet blocklog blocked peaks* redis.client edit console.server outbound
      replay.format: net http
      replay.log: replay.format
      replay: net limit rule* store store.memory peaks stats rejections engine http replay.format replay.log
      trial: net rule* token config config.yaml store.memory store stats rejections engine http outbound
      runtime: overload weave rule* token config* store* rejections engine inventory http integration* fleet blocklog* blocked peaks* redis* console exchange outbound
      cli: limit weave rule* config* http integration.method console replay replay.format trial runtime
      """;

  /** What a framework's folder may use, unless it has a line above. So a new one needs none. */
  private static final String OF_A_FRAMEWORK =
      "net reflect weave body rule* token engine inventory http exchange outbound integration integration.servlet";

  private static final String ROOT = "dev.weir.";
  private static final String BOOTSTRAP = "dev.weir.bootstrap";

  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.weir");

  @Test
  void eachPackageUsesOnlyWhatItsLineNames() {
    Map<String, String> lines = lines();
    Set<String> forbidden = new TreeSet<>();
    for (JavaClass type : SHIPPED) {
      String own = nameOf(type);
      String allowed =
          lines.getOrDefault(own, own.startsWith("integration.") ? OF_A_FRAMEWORK : null);
      if (allowed == null && !type.getPackageName().equals(BOOTSTRAP)) {
        forbidden.add(own + " has no line");
      }
      for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
        JavaClass used = dependency.getTargetClass().getBaseComponentType();
        if (allowed != null
            && used.getName().startsWith(ROOT)
            && !names("base " + own + " " + allowed, nameOf(used))) {
          forbidden.add(type.getName() + " uses " + used.getName());
        }
      }
    }
    assertThat(forbidden).isEmpty();
  }

  @Test
  void aLineNamesOnlyPackagesAboveIt() {
    Map<String, String> below = lines();
    lines()
        .forEach(
            (name, allowed) -> {
              below.remove(name);
              assertThat(below.keySet()).as(name).noneMatch(later -> names(allowed, later));
            });
  }

  @Test
  void aFrameworkIsNamedOnlyWhereItIsRegistered() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "runtime")
        .and()
        .doNotHaveSimpleName("Integrations")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + "integration.*")
        .check(SHIPPED);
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
    "org.yaml.., config.yaml",
    "java.sql.., blocklog.table",
    "redis.clients.., redis*",
    "net.bytebuddy.., weave integration.method",
    "org.apache.hc.., console.server token",
    "com.nimbusds.., token",
    "picocli.., cli"
  })
  void aLibraryStaysInItsPackages(String library, String packages) {
    noClasses()
        .that(
            DescribedPredicate.describe(
                "are elsewhere", (JavaClass type) -> !names(packages, nameOf(type))))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(SHIPPED);
  }

  private static Map<String, String> lines() {
    Map<String, String> lines = new LinkedHashMap<>();
    MAY_USE.lines().map(line -> line.split(":", -1)).forEach(line -> lines.put(line[0], line[1]));
    return lines;
  }

  private static boolean names(String list, String name) {
    return Stream.of(list.split(" "))
        .anyMatch(each -> each.equals(name) || each.equals(name.split("\\.")[0] + "*"));
  }

  private static String nameOf(JavaClass type) {
    return type.getPackageName().replace(ROOT, "");
  }
}
