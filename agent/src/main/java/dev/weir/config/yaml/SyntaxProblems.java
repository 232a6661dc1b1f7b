package dev.weir.config.yaml;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Rewords YAML's syntax errors. SnakeYAML's messages quote the line, which may hold a secret. */
final class SyntaxProblems {
  static final String BAD_ESCAPE =
      "a backslash in double quotes starts an escape; use single quotes";

  /**
   * An unusual space or a full-width colon in an indent or after a key. SnakeYAML would report it
   * only some lines later.
   */
  private static final Pattern LOOK_ALIKE_AT_KEY =
      Pattern.compile("(?m)^[ -]*+(?:[a-z0-9-]++:?)?[\\p{Zs}\\uFF1A&&[^ ]]");

  private static final Pattern RESERVED_START =
      Pattern.compile("cannot start any token|tag|directive|block scalar");

  private SyntaxProblems() {}

  static void requirePrintable(String text) {
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int c = text.codePointAt(i);
      if (!StreamReader.isPrintable(c)) {
        throw Problem.after(
            text.substring(0, i),
            String.format(
                Locale.ROOT,
                "control character U+%04X is not allowed; remove it, and save the file as UTF-8",
                c));
      }
    }
  }

  static Problem explain(MarkedYAMLException e, String text) {
    Matcher lookAlike = LOOK_ALIKE_AT_KEY.matcher(text);
    if (lookAlike.find()) {
      return Problem.after(text.substring(0, lookAlike.end() - 1), Spelling.RETYPE);
    }
    return translate(e, characterAt(e.getProblemMark(), text));
  }

  private static Problem translate(MarkedYAMLException e, int found) {
    String context = String.valueOf(e.getContext());
    String problem = String.valueOf(e.getProblem());
    Mark here = e.getProblemMark();
    Mark start = e.getContextMark() == null ? here : e.getContextMark();
    if (found == '`' && here.getColumn() == 0) {
      return at(here, "this is a Markdown fence; remove the lines of backticks");
    }
    if (context.contains("an alias") || context.contains("an anchor")) {
      return at(start, "YAML reads a leading * or & as a reference; put the value in quotes");
    }
    if (context.contains("quoted scalar")) {
      return problem.contains("escape")
          ? at(here, BAD_ESCAPE)
          : at(start, "this quote is never closed; add the closing quote");
    }
    if (context.contains("simple key")) {
      return at(start, "expected 'key: value' on this line; add the colon and a space after it");
    }
    if (found == '\t') {
      return at(here, "YAML does not allow a tab here; use spaces");
    }
    if (RESERVED_START.matcher(context + problem).find()) {
      return at(here, "a value cannot start with @ ` % ! | or >; put the value in quotes");
    }
    if (context.contains("flow")) {
      return inBrackets(found, start, here);
    }
    if (problem.contains("mapping values")) {
      return at(
          here,
          "a colon is not expected here; line this key up with its neighbours, check that the"
              + " line above has ': ', or put a value that holds ': ' in quotes");
    }
    if (problem.contains("<scalar>")) {
      return at(here, "text follows a finished value; put the whole value in one pair of quotes");
    }
    return at(
        here,
        "this does not fit the lines above; line up the keys of a block and the dashes of a list,"
            + " and put a value that starts with punctuation in quotes");
  }

  private static Problem inBrackets(int found, Mark start, Mark here) {
    if (found == '{' || found == '[' || found == '?') {
      return at(
          here,
          "inside brackets, YAML gives " + (char) found + " a meaning; put the value in quotes");
    }
    return at(
        start,
        "this bracket is not closed, or a comma is missing, by line "
            + (here.getLine() + 1)
            + "; close it, and put values that hold , : ? or { in quotes");
  }

  private static int characterAt(Mark mark, String text) {
    return text.codePoints().skip(mark.getIndex()).findFirst().orElse(-1);
  }

  static Problem at(Mark mark, String message) {
    return new Problem(mark.getLine() + 1, mark.getColumn() + 1, message);
  }
}
