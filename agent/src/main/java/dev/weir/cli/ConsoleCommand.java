package dev.weir.cli;

import dev.weir.rule.snapshot.Snapshot;
import dev.weir.runtime.FleetObserver;
import java.io.PrintWriter;
import picocli.CommandLine.Command;

/** {@code console FILE}: serves a fleet's console, with no app. */
@Command(name = "console", description = "Runs the console by itself, for the fleet on Redis.")
final class ConsoleCommand extends FileCommand {
  @Override
  void print(Snapshot rules, PrintWriter out) throws CommandFailure {
    if (rules.config.store.redis == null) {
      throw new CommandFailure(
          "By itself the console needs store: redis://...; otherwise add console: {} to the app's file.");
    }
    FleetObserver.serveConsole(file(), rules.config);
    throw new CommandFailure("The console cannot start; the ERROR above has the cause.");
  }
}
