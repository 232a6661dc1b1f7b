package dev.weir.cli;

import dev.weir.replay.Replay;
import dev.weir.replay.Result;
import dev.weir.rule.snapshot.Snapshot;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code replay FILE ACCESS_LOG…}: tries the rules on traffic that has already happened. */
@Command(
    name = "replay",
    description =
        "Runs access logs through the uri rules: who would have been blocked, and which limit is"
            + " safe.")
final class ReplayCommand extends FileCommand {
  private static final int PROGRESS_WIDTH = 60;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "ACCESS_LOG",
      description = "In the common or combined format, plain or gzip.")
  private List<Path> logs = new ArrayList<>();

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Override
  void print(Snapshot rules, PrintWriter out) throws CommandFailure {
    Result result = replay(rules);
    if (json) {
      result.printJson(out);
    } else {
      result.printText(out);
    }
  }

  private Result replay(Snapshot rules) throws CommandFailure {
    try {
      return Replay.run(rules, logs, ReplayCommand::showProgress);
    } catch (IOException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()));
    } finally {
      overwriteLine("");
    }
  }

  private static void showProgress(long requests, long logTime) {
    overwriteLine(
        String.format(
            Locale.ROOT, "%,d requests, up to %s", requests, Instant.ofEpochMilli(logTime)));
  }

  @SuppressWarnings("SystemConsoleNull") // Only Java 22 to 24 have a console without a terminal.
  private static void overwriteLine(String text) {
    if (System.console() != null) {
      System.err.printf(Locale.ROOT, "%-" + PROGRESS_WIDTH + "s\r", text);
    }
  }
}
