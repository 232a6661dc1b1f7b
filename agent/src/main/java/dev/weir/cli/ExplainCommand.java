package dev.weir.cli;

import dev.weir.http.RequestPath;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.TrialRequest;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** {@code explain FILE VERB PATH}: puts a request through the matching that enforces. */
@Command(
    name = "explain",
    description = "Shows which rules apply to a request, and why the near misses do not.")
final class ExplainCommand extends FileCommand {
  /** No name pattern matches a slash, so this stands for an endpoint that none covers. */
  private static final String UNNAMED = "/";

  @Parameters(index = "1", paramLabel = "VERB", converter = Verb.class, description = "As GET.")
  private String verb = "";

  @Parameters(
      index = "2",
      paramLabel = "PATH",
      converter = DecodedPath.class,
      description = "The whole path, context path included, or a URL.")
  private String path = "";

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The endpoint that answers, as stock.ReportController.summary.")
  private @Nullable String name;

  @Override
  void print(Snapshot rules, PrintWriter out) {
    out.println(verb + " " + path + (name == null ? "" : " (" + name + ")"));
    TrialRequest request = new TrialRequest(verb, path, name == null ? UNNAMED : name);
    if (!rules.config.enabled) {
      out.println("No rule applies: the file says enabled: false.");
    } else if (request.isExempt(rules)) {
      out.println("No rule applies: exempt.uris covers this path.");
    } else {
      explain(rules, request.meets(rules), out);
      if (rules.overload.mode != Mode.OFF) {
        OverloadText.priority(rules, request, name != null).forEach(out::println);
      }
    }
  }

  private void explain(Snapshot rules, List<Rule> applied, PrintWriter out) {
    out.println(applied.isEmpty() ? "No rule applies." : "Applies:");
    for (Rule rule : applied) {
      boolean unsure = name == null && rule.spec.target.kind == Target.Kind.DEFAULT;
      out.printf(
          Locale.ROOT,
          "  %s: %s, at %s%s%n",
          rule.id(),
          RuleText.summary(rule),
          rule.at,
          unsure ? ", if this is an endpoint" : "");
    }
    List<String> misses = new NearMisses(verb, path, name, applied).among(rules.rules());
    if (!misses.isEmpty()) {
      out.println("Does not apply:");
      misses.forEach(miss -> out.println("  " + miss));
    }
    if (name == null
        && rules.rules().stream().anyMatch(r -> r.spec.target.kind == Target.Kind.NAME)) {
      out.println("Rules by name were not tried: add --name module.Class.method.");
    }
  }

  static final class Verb implements ITypeConverter<String> {
    @Override
    public String convert(String typed) {
      if (!typed.matches("[A-Za-z-]+")) {
        throw new TypeConversionException(
            "not an HTTP verb; write one such as GET before the path");
      }
      return typed.toUpperCase(Locale.ROOT);
    }
  }

  static final class DecodedPath implements ITypeConverter<String> {
    @Override
    public String convert(String typed) {
      try {
        return RequestPath.ofTarget(typed);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
