package dev.weir.cli;

import dev.weir.config.RulesFile;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.rule.snapshot.Snapshot;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command whose first argument is a rules file. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class FileCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(index = "0", paramLabel = "FILE", description = "The rules file.")
  private Path file;

  abstract void print(Snapshot rules, PrintWriter out) throws CommandFailure;

  final Path file() {
    return file;
  }

  final PrintWriter err() {
    return command.commandLine().getErr();
  }

  @Override
  public final Integer call() throws InvalidRulesException, CommandFailure {
    print(Snapshot.of(RulesFile.load(file)), command.commandLine().getOut());
    return ExitCode.OK;
  }
}
