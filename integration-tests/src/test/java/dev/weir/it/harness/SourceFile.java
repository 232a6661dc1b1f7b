package dev.weir.it.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A program under resources/programs, which needs libraries that the fixtures are not compiled
 * against. Java runs it from its source, with the port as its argument.
 */
public record SourceFile(String name, Jdk jdk, String coordinates) implements Program {
  @Override
  public List<String> install(Path folder, int port) throws IOException {
    List<String> arguments = new ArrayList<>();
    if (!coordinates.isEmpty()) {
      List<Path> jars = Artifacts.resolve(List.of(coordinates.split(" ", -1)));
      arguments.addAll(List.of("-cp", Artifacts.classPath(jars)));
    }
    arguments.add(Build.target("test-classes/programs/" + name + ".java").toString());
    arguments.add(Integer.toString(port));
    return arguments;
  }
}
