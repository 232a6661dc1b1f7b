package dev.weir.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.Call;
import dev.weir.engine.Decision;
import dev.weir.http.QueryString;
import dev.weir.outbound.PartnerAnswer;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Outcome;
import dev.weir.rule.pattern.Destination;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import dev.weir.token.Claims;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of a test's calls as the engine sees it, and what became of it. */
final class TestCall extends Call implements PartnerAnswer {
  static final ValueSource MILLIS = ValueSource.parseCostAfter("millis");
  static final ValueSource RESULT = ValueSource.parseCostAfter("result");
  static final ValueSource ROLE = ValueSource.parseCondition("role");

  /** It is set aside for examples, so no real network in a rule holds it. */
  private static final String ADDRESS = "192.0.2.1";

  /** No name pattern matches a slash, so this stands for an endpoint that none covers. */
  private static final String UNNAMED = "/";

  /** Its rejections, those in shadow too. */
  final List<Blocked> rejections = new ArrayList<>(0);

  /** Null until it has passed its last checkpoint, or has been rejected. */
  @Nullable Decision verdict;

  boolean ended;

  private final RuleTest test;
  private final TestRequest request;
  private final boolean outbound;
  private final Identity identity;

  TestCall(RuleTest test, boolean outbound, Identity identity) {
    this.test = test;
    this.request = test.request();
    this.outbound = outbound;
    this.identity = identity;
  }

  /** The same call again. */
  TestCall next() {
    return new TestCall(test, outbound, identity);
  }

  /** How long it runs once it is admitted. */
  long millis() {
    String given = given(MILLIS);
    return given == null ? 0 : Long.parseLong(given);
  }

  Outcome outcome() {
    Outcome answer =
        Outcome.response(test.status, test.status / 100 == 3 ? header("Location") : null, null);
    return request.method == null ? answer : Outcome.method(returned(), null).within(answer);
  }

  private @Nullable Object returned() {
    String result = String.join("", test.with.of(RESULT));
    if (result.equalsIgnoreCase("true") || result.equalsIgnoreCase("false")) {
      return Boolean.valueOf(result);
    }
    return result.equalsIgnoreCase("null") ? null : result;
  }

  @Override
  public int status() {
    return test.status;
  }

  @Override
  public @Nullable String header(String name) {
    return given(ValueSource.parseCostAfter("response-header:" + name));
  }

  @Override
  public String verb() {
    return request.verb;
  }

  @Override
  public String path() {
    return request.path;
  }

  @Override
  public String endpoint() {
    return test.name == null ? UNNAMED : test.name;
  }

  @Override
  public @Nullable Destination destination() {
    return outbound ? request.origin : null;
  }

  @Override
  public @Nullable String address() {
    String given = given(ValueSource.IP);
    return outbound ? null : given != null ? given : ADDRESS;
  }

  @Override
  public @Nullable String value(ValueSource source) {
    switch (source.kind) {
      case CLAIM:
        return claims(source).text(source.name);
      case HOST:
        return request.origin != null ? request.origin.host : given(source);
      case QUERY:
        return inQuery(source);
      case PARAM:
        String inQuery = inQuery(ValueSource.parseKey("query:" + source.name));
        return inQuery != null ? inQuery : given(source);
      case USER:
        return user();
      default:
        return given(source);
    }
  }

  @Override
  public List<String> values(ValueSource source) {
    return source.kind == ValueSource.Kind.CLAIM
        ? claims(source).items(source.name)
        : super.values(source);
  }

  @Override
  public boolean hasRole(String role) {
    return test.with.of(ROLE).contains(role);
  }

  @Override
  public boolean isOver() {
    return ended;
  }

  private @Nullable String user() {
    String user = given(ValueSource.USER);
    for (int i = 0; user == null && i < identity.user.size(); i++) {
      user = value(identity.user.get(i));
    }
    return user;
  }

  private @Nullable String inQuery(ValueSource source) {
    String given = given(source);
    return given != null ? given : QueryString.value(request.query, source.name, UTF_8);
  }

  private Claims claims(ValueSource source) {
    List<String> values = test.with.of(source);
    return Claims.of(
        Collections.singletonMap(source.name, values.size() == 1 ? values.get(0) : values));
  }

  private @Nullable String given(ValueSource source) {
    List<String> values = test.with.of(source);
    return values.isEmpty() ? null : values.get(0);
  }
}
