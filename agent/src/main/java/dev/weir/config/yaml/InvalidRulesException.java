package dev.weir.config.yaml;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A rules file was refused. The message is its problems, one a line. */
public final class InvalidRulesException extends Exception {
  private static final long serialVersionUID = 1L;

  private final ArrayList<String> problems;

  InvalidRulesException(List<String> problems) {
    super(String.join("\n", problems), null, false, false);
    this.problems = new ArrayList<>(problems);
  }

  /** Every problem, in the file's order, as {@code file:line:column: cause; fix}. */
  public List<String> problems() {
    return Collections.unmodifiableList(problems);
  }
}
