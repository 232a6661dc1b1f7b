package dev.weir.cli;

import dev.weir.integration.method.OffLimits;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Warnings;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** {@code check FILE}. */
@Command(name = "check", description = "Validates a rules file and prints its effective rules.")
final class CheckCommand extends FileCommand {
  @Override
  void print(Snapshot rules, PrintWriter out) {
    if (rules.rules().isEmpty() && rules.overload.fileMode == Mode.OFF) {
      out.println("No rules: nothing is limited.");
    } else if (!rules.config.enabled) {
      out.println("The file says enabled: false, so none of these rules applies.");
    }
    for (Rule rule : rules.rules()) {
      out.println(rule.id());
      RuleText.fields(rule).forEach(field -> out.println("  " + field));
    }
    if (rules.config.overload != null) {
      out.println("overload protection");
      OverloadText.fields(rules).forEach(field -> out.println("  " + field));
    }
    // The warnings come last on a terminal, where they will be seen.
    out.flush();
    Stream.of(Warnings.faults(rules), OffLimits.warnings(rules), Warnings.risks(rules))
        .flatMap(List::stream)
        .forEach(warning -> err().println(file() + ": warning: " + warning));
  }
}
