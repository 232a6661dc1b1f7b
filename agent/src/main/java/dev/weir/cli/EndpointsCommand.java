package dev.weir.cli;

import dev.weir.console.ConsoleClient;
import dev.weir.rule.Config;
import dev.weir.rule.settings.ConsoleSettings;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.runtime.FleetObserver;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code endpoints FILE}: lists the names that {@code name} rules can use. */
@Command(name = "endpoints", description = "Lists a running app's endpoint names.")
final class EndpointsCommand extends FileCommand {
  @Override
  void print(Snapshot rules, PrintWriter out) throws CommandFailure {
    List<String> names;
    try {
      names = names(rules.config);
    } catch (IOException e) {
      throw new CommandFailure("Cannot list the endpoints: " + e.getMessage());
    }
    if (names.isEmpty()) {
      throw new CommandFailure("The app reports no endpoints; try again once it has started.");
    }
    names.stream().sorted().forEachOrdered(out::println);
  }

  private static List<String> names(Config config) throws IOException {
    if (config.store.redis != null) {
      return FleetObserver.endpointNames(config);
    }
    ConsoleSettings console = config.console;
    if (console == null) {
      throw new IOException(
          "the file has neither a console nor Redis to ask; add console: {} and restart the app");
    }
    return new ConsoleClient(console, config.dataDir).endpointNames();
  }
}
