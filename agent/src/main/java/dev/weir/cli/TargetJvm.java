package dev.weir.cli;

import dev.weir.weave.AttachApi;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Properties;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Another JVM, as the attach and detach commands reach it. {@link AttachHandler} answers there. */
final class TargetJvm {
  static final String HOW_TO_LIST = "To list the JVMs, run attach with no arguments.";
  static final String HOW_TO_ALLOW = "Restart it without that flag, or with -javaagent.";

  private static final Path PROC = Paths.get("/proc");

  private final long pid;

  TargetJvm(long pid) {
    this.pid = pid;
  }

  static SortedMap<Long, String> all() throws CommandFailure, ReflectiveOperationException {
    try {
      return AttachApi.jvms();
    } catch (NoSuchMethodException e) {
      throw new CommandFailure("A JRE cannot list JVMs. Run this command with a JDK's java.");
    }
  }

  /** Starts Weir there on these rules, or with null stops it. Returns what the JVM reports. */
  String run(@Nullable Path rules)
      throws CommandFailure, IOException, ReflectiveOperationException, URISyntaxException {
    requireAttachable();
    File jar = new File(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    Properties request = new Properties();
    request.setProperty(AttachFile.JAR, jar.getPath());
    if (rules != null) {
      request.setProperty(AttachFile.RULES, rules.toAbsolutePath().toString());
    }
    Path file = Files.createTempFile("weir-attach-", ".properties").toAbsolutePath();
    try {
      AttachFile.write(file, request);
      String trouble = load(jar, file);
      return report(AttachFile.read(file), trouble);
    } finally {
      Files.delete(file);
    }
  }

  private void requireAttachable()
      throws CommandFailure, IOException, ReflectiveOperationException {
    if (Files.exists(PROC.resolve("self/maps"))) {
      new LinuxProcess(PROC, pid).requireAttachable();
    } else if (!all().containsKey(pid)) {
      throw new CommandFailure(
          "Process " + pid + " is not a JVM of this user's that accepts attach. " + HOW_TO_LIST);
    }
  }

  /**
   * Loads the agent, and returns what to say if no answer comes. An error here does not prove
   * failure, as Java 8 and later JVMs misread each other's status.
   */
  private String load(File jar, Path file) {
    try {
      AttachApi.load(jar, pid, file.toString());
      return "it gave no answer; see its standard error";
    } catch (IllegalStateException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      return String.valueOf(cause.getMessage()).trim();
    }
  }

  private String report(Properties answer, String trouble) throws CommandFailure {
    String report = answer.getProperty(AttachFile.REPORT);
    if (report != null) {
      return report;
    }
    throw new CommandFailure(
        answer.getProperty(
            AttachFile.FAILURE,
            String.join(
                System.lineSeparator(),
                "JVM " + pid + " did not load Weir: " + trouble,
                "-XX:-EnableDynamicAgentLoading or -XX:+DisableAttachMechanism forbids it. "
                    + HOW_TO_ALLOW,
                "Without either, the JVM must see this jar and the same /tmp: run this command in"
                    + " its container.")));
  }
}
