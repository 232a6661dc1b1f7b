package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.config.yaml.InvalidRulesException;
import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ScopeType;

/** Runs one command: status 0, 1 for a failure or an invalid file, 2 for wrong usage. */
@Command(
    name = "weir-agent.jar",
    synopsisHeading = "Usage: java -jar ",
    description = "Rate-limits a Java application with no code change.",
    footer = {
      "",
      "To run an app under Weir: java -javaagent:weir-agent.jar=rules.yaml -jar app.jar"
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    subcommands = {
      CheckCommand.class,
      ExplainCommand.class,
      ReplayCommand.class,
      EndpointsCommand.class,
      ConsoleCommand.class,
      AttachCommand.class,
      DetachCommand.class,
      CommandLine.HelpCommand.class
    })
public final class Main {
  private Main() {}

  public static int run(String[] args) {
    return run(args, System.out, System.err);
  }

  static int run(String[] args, OutputStream stdout, OutputStream stderr) {
    PrintWriter out = utf8(stdout);
    PrintWriter err = utf8(stderr);
    try {
      return new CommandLine(new Main())
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .setExecutionExceptionHandler((thrown, command, parsed) -> fail(thrown, err))
          .execute(args);
    } catch (Throwable thrown) {
      return fail(thrown, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int fail(Throwable thrown, PrintWriter err) {
    if (thrown instanceof InvalidRulesException) {
      ((InvalidRulesException) thrown).problems().forEach(err::println);
    } else if (thrown instanceof CommandFailure) {
      err.println(thrown.getMessage());
    } else {
      err.println("The command failed: " + thrown);
    }
    return ExitCode.SOFTWARE;
  }

  private static PrintWriter utf8(OutputStream stream) {
    return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, UTF_8)));
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Weir " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
