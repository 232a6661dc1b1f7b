package dev.weir.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A web app: the web.xml under webapps/NAME, packages of fixture classes, and libraries. */
public record War(String name, List<String> packages, List<String> libraries) {
  public static final War SHOP = new War("shop", List.of("site", "servlet"), List.of());
  public static final War POOL = new War("pool", List.of("pool"), List.of());
  public static final War H2_CONSOLE =
      new War("h2", List.of(), List.of("com.h2database:h2:2.2.224"));

  public Path unpack(Path root, ServletApi api) throws IOException {
    Path lib = Files.createDirectories(root.resolve("WEB-INF/lib"));
    Files.copy(Build.target("classes/webapps/" + name + "/web.xml"), lib.resolveSibling("web.xml"));
    api.copyFixtures(lib.resolveSibling("classes"), packages.toArray(String[]::new));
    if (!libraries.isEmpty()) {
      for (Path jar : Artifacts.resolve(libraries)) {
        Files.copy(jar, lib.resolve(jar.getFileName()));
      }
    }
    return root;
  }
}
