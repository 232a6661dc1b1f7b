package dev.weir.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.integration.servlet.Guarded;
import dev.weir.outbound.UriRequest;
import dev.weir.rule.RuleSpec;
import dev.weir.weave.Hook;
import dev.weir.weave.Weaver;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Weaves a client of its own in this JVM. */
class ClientHooksTest {
  private static final String RULE = "rules: [{id: pay, outbound: partner.com, limit: 1/h}]";
  private static final Hook SEND = Hook.inClass("Client", "Test$Client", "send", "");
  private static final Hook SERVE = Hook.inClass("Server", "Test$Client", "serve", "");

  private final TestBed bed = new TestBed();
  private final Guarded rules = new Guarded("rules: []");
  private final MissingClients missing = new MissingClients(bed.health, bed);
  private final Client client = new Client();
  private Hook.Callback callback = (target, first, second, last) -> Optional.of("hooked");
  private int starts;
  private Weaver weaver;
  private Core core;
  private ClientHooks hooks;

  static final class Client {
    String send() {
      return "own";
    }

    String serve() {
      return "own";
    }
  }

  @BeforeEach
  void start() throws Exception {
    weaver = Weaver.connect(ByteBuddyAgent.install(), bed.health);
    weaver.hook(List.of(), name -> {});
    use(integration(SEND));
  }

  @AfterEach
  void stop() {
    weaver.stop();
  }

  @Test
  void aClientIsWovenOnlyWhileThereIsARule() {
    load("rules: [{uri: /a, limit: 1/h}]");
    assertThat(starts).isZero();
    assertUntouched();

    for (String without : List.of("rules: []", "enabled: false\n" + RULE)) {
      load(RULE);
      assertThat(client.send()).isEqualTo("hooked");
      assertThat(weaver.wovenByTitle()).containsOnlyKeys("Client");
      load(without);
      assertUntouched();
    }
    assertThat(starts).isEqualTo(1);
    assertThat(bed.log()).isEmpty();
  }

  @Test
  void aDetachRestoresItForGood() {
    load(RULE);
    weaver.stop();
    load("rules: []");
    load(RULE);

    assertThat(client.send()).isEqualTo("own");
    assertThat(weaver.wovenClasses()).isEmpty();
  }

  @Test
  void aClassKeepsItsOtherHooks() {
    weaver.hookLater(List.of(SERVE), "server", "it is left unchanged");
    weaver.handle(SERVE, bed.health.layer("server"), callback);
    load(RULE);
    load("rules: []");

    assertThat(List.of(client.send(), client.serve())).containsExactly("own", "hooked");
    assertThat(weaver.wovenClasses()).containsExactly(Client.class.getName());
  }

  @Test
  void aCallbackThatFailsSendsTheCallAndQuotesNoUrl() {
    callback = (target, first, second, last) -> URI.create("http://me:secret@x/ y");
    load(RULE);

    assertThat(client.send()).isEqualTo("own");
    assertThat(bed.log())
        .singleElement()
        .asString()
        .contains("outgoing calls pass unchecked")
        .doesNotContain("secret");
  }

  @Test
  void aClientThatCannotStartLeavesTheOthersHooked() {
    Integration broken =
        new Integration() {
          @Override
          public void startClient(Core unused) {
            throw new NoClassDefFoundError("gone");
          }
        };
    use(broken, integration(SEND));
    load(RULE);

    assertThat(client.send()).isEqualTo("hooked");
    assertThat(bed.health.problems()).singleElement().asString().contains("not limited", "gone");
  }

  @Test
  void aRuleSaysAfterAMinuteThatNoClientIsLoaded() {
    use(integration(Hook.inClass("Absent", "no.such.Client", "send", "")));
    assertThat(problemsAfter(3_600_000)).isEmpty();
    load(RULE);

    assertThat(problemsAfter(0)).isEmpty();
    assertThat(problemsAfter(59_999)).isEmpty();
    assertThat(problemsAfter(1)).singleElement().asString().contains("rule pay", "no HTTP client");
    load("rules: []");
    assertThat(problemsAfter(0)).isEmpty();
  }

  @Test
  void aRuleNamesAClientThatCannotBeHookedUntilItMeetsACall() {
    load(RULE);
    problemsAfter(0);
    assertThat(problemsAfter(60_000)).isEmpty();

    missing.classLoaded("org.eclipse.jetty.client.transport.HttpExchange");
    assertThat(problemsAfter(0)).singleElement().asString().contains("Jetty's client");
    core.outbound
        .begin(new UriRequest("GET", URI.create("http://partner.com"), name -> null))
        .await(() -> false);
    assertThat(problemsAfter(0)).isEmpty();
  }

  private void assertUntouched() {
    assertThat(client.send()).isEqualTo("own");
    assertThat(weaver.wovenClasses()).isEmpty();
    assertThat(weaver.wovenByTitle()).isEmpty();
    assertThat(hooks.anyWoven()).isFalse();
  }

  private List<String> problemsAfter(long millis) {
    bed.advance(millis);
    missing.review(rules.engine, hooks.anyWoven());
    return bed.health.problems();
  }

  private void load(String yaml) {
    rules.load(yaml);
    hooks.follow();
  }

  private Integration integration(Hook hook) {
    return new Integration() {
      @Override
      public List<Hook> clientHooks() {
        return List.of(hook);
      }

      @Override
      public void startClient(Core started) {
        starts++;
        started.handleClient(hook, callback);
      }
    };
  }

  private void use(Integration... integrations) {
    core =
        new Core(rules.engine, weaver, bed.health, List.of(integrations)) {
          @Override
          public void everySecond(String layer, Runnable job) {}

          @Override
          public void onRulesChange(Runnable job) {}

          @Override
          public void publishAnnotated(List<RuleSpec> annotated) {}
        };
    hooks = new ClientHooks(core);
  }
}
