package dev.weir.cli;

import dev.weir.config.RulesFile;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.runtime.Agent;
import dev.weir.runtime.Startup;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The half of attach and detach that runs in the application's JVM. */
public final class AttachHandler {
  private static final int NAMES_SHOWN = 3;

  private AttachHandler() {}

  /**
   * Answers the request in a file. Called by the launcher, by name.
   *
   * @param stopper holds what stops the running Weir, which lives in another class loader
   */
  public static void serve(
      Path file, Instrumentation instrumentation, AtomicReference<@Nullable Runnable> stopper)
      throws IOException {
    Properties request = AttachFile.read(file);
    String rules = request.getProperty(AttachFile.RULES);
    String jar = request.getProperty(AttachFile.JAR);
    Properties answer = new Properties();
    try {
      answer.setProperty(
          AttachFile.REPORT,
          rules == null ? detach(stopper) : attach(rules, jar, instrumentation, stopper));
    } catch (CommandFailure e) {
      answer.setProperty(AttachFile.FAILURE, e.getMessage());
    } catch (InvalidRulesException e) {
      answer.setProperty(AttachFile.FAILURE, e.getMessage() + "\nThe JVM is left as it was.");
    } catch (Throwable e) {
      answer.setProperty(AttachFile.FAILURE, "Weir failed in that JVM: " + e);
    }
    AttachFile.write(file, answer);
  }

  private static String detach(AtomicReference<@Nullable Runnable> stopper) throws CommandFailure {
    if (!stop(stopper)) {
      throw new CommandFailure("Weir does not run in that JVM, so there is nothing to detach.");
    }
    return "Weir has stopped, and the classes are restored.";
  }

  private static String attach(
      String rules,
      String jar,
      Instrumentation instrumentation,
      AtomicReference<@Nullable Runnable> stopper)
      throws CommandFailure, InvalidRulesException, IOException, ReflectiveOperationException {
    Startup startup = new Startup(rules, new File(jar));
    if (startup.disabledBy() != null) {
      throw new CommandFailure(
          "Weir is switched off in that JVM by " + startup.disabledBy() + ". Restart it without.");
    }
    // Checked here, with the application's environment, and before anything is stopped.
    RulesFile.load(Paths.get(rules));
    String verb = stop(stopper) ? "restarted" : "started";
    Agent agent = startup.start(instrumentation);
    if (agent == null) {
      throw new CommandFailure("A Weir that attach cannot stop runs in that JVM. Restart the JVM.");
    }
    stopper.set(agent::stop);
    return "Weir has " + verb + " on " + rules + "\n" + describe(agent);
  }

  private static boolean stop(AtomicReference<@Nullable Runnable> stopper) {
    Runnable running = stopper.getAndSet(null);
    if (running != null) {
      running.run();
    }
    return running != null;
  }

  private static String describe(Agent agent) throws CommandFailure {
    Snapshot snapshot = agent.rules();
    if (snapshot == null) {
      throw new CommandFailure(
          "Weir runs, but no rules are in force: " + String.join("; ", agent.problems()));
    }
    List<String> problems = agent.problems();
    return section("Rules in force", inForce(snapshot))
        + "\n"
        + section("Hooks", hooks(agent.wovenByKind()))
        + (problems.isEmpty() ? "" : "\n" + section("Problems", problems));
  }

  /** One line for each rule that is on, and one for overload protection if that is on. */
  static List<String> inForce(Snapshot snapshot) {
    List<String> lines = new ArrayList<>();
    for (Rule rule : snapshot.rules()) {
      if (rule.mode() != Mode.OFF && snapshot.enabled) {
        lines.add(rule.id() + ": " + RuleText.summary(rule));
      }
    }
    if (snapshot.overload.mode != Mode.OFF) {
      boolean shadow = snapshot.overload.mode == Mode.SHADOW;
      lines.add("overload protection" + (shadow ? ", shadow (never blocks)" : ""));
    }
    return lines;
  }

  /** One line for each kind of hook, since a container alone has dozens of filters. */
  static List<String> hooks(Map<String, SortedSet<String>> byKind) {
    List<String> lines = new ArrayList<>();
    for (Map.Entry<String, SortedSet<String>> kind : byKind.entrySet()) {
      SortedSet<String> names = kind.getValue();
      String shown =
          names.stream()
              .limit(NAMES_SHOWN)
              .map(name -> name.substring(name.lastIndexOf('.') + 1))
              .collect(Collectors.joining(", "));
      int more = names.size() - NAMES_SHOWN;
      String rest = more > 0 ? " and " + more + " more" : "";
      lines.add(kind.getKey() + " (" + names.size() + "): " + shown + rest);
    }
    return lines;
  }

  private static String section(String title, Collection<String> lines) {
    return title + (lines.isEmpty() ? ": none" : ":\n  " + String.join("\n  ", lines));
  }
}
