package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks in /proc that a process is safe to attach to. Attaching sends SIGQUIT, which kills a
 * process that does not handle it.
 */
final class LinuxProcess {
  private static final long SIGQUIT_BIT = 1L << 2;

  private final Path proc;
  private final String pid;

  LinuxProcess(Path proc, long pid) {
    this.proc = proc;
    this.pid = Long.toString(pid);
  }

  /** Throws unless the process is a JVM of this user's that will survive being attached to. */
  void requireAttachable() throws CommandFailure, IOException {
    // /proc has a folder for each thread too, so check that this id is a process's.
    if (!Files.isDirectory(proc.resolve(pid)) || !status(pid, "Tgid:").equals(pid)) {
      throw new CommandFailure("There is no process " + pid + ". " + TargetJvm.HOW_TO_LIST);
    }
    String owner = effectiveUser(pid);
    if (!owner.equals(effectiveUser("self"))) {
      throw new CommandFailure(
          "Process "
              + pid
              + " belongs to another user. Run this command as that user: sudo -u '#"
              + owner
              + "' java -jar ...");
    }
    if (!read(pid, "maps").contains("/libjvm.so")) {
      throw new CommandFailure("Process " + pid + " is not a JVM. " + TargetJvm.HOW_TO_LIST);
    }
    String flags = read(pid, "cmdline");
    if (flags.lastIndexOf("-XX:+DisableAttachMechanism")
        > flags.lastIndexOf("-XX:-DisableAttachMechanism")) {
      throw new CommandFailure(
          "JVM " + pid + " runs with -XX:+DisableAttachMechanism. " + TargetJvm.HOW_TO_ALLOW);
    }
    if (!catchesQuit() && !isListening()) {
      throw new CommandFailure(
          "JVM "
              + pid
              + " is not ready for attach. If it is starting, try again. If it runs with"
              + " -Xrs, restart it with -javaagent.");
    }
  }

  private boolean catchesQuit() throws IOException {
    return (Long.parseUnsignedLong(status(pid, "SigCgt:"), 16) & SIGQUIT_BIT) != 0;
  }

  /** Under -Xrs a JVM opens its socket at start, and needs no signal. */
  private boolean isListening() {
    return Files.exists(proc.resolveSibling("tmp").resolve(".java_pid" + pid));
  }

  private String effectiveUser(String process) throws IOException {
    return status(process, "Uid:\\s+\\d+");
  }

  /** The word that follows {@code start} on a line of the status file. */
  private String status(String process, String start) throws IOException {
    Matcher line = Pattern.compile("(?m)^" + start + "\\s+(\\S+)").matcher(read(process, "status"));
    return line.find() ? line.group(1) : "";
  }

  private String read(String process, String name) throws IOException {
    return new String(Files.readAllBytes(proc.resolve(process).resolve(name)), ISO_8859_1);
  }
}
