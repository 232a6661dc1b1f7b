package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Digests;
import dev.weir.store.Store;
import dev.weir.store.memory.MemoryStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest extends EngineFixture {
  @ParameterizedTest
  @CsvSource({"by: ip, 2, 2", "by: route, 0, 2", "by: global, 0, 0", "shared: true, 2, 0"})
  void quotasAreApartByCallerAndRoute(String fields, int otherCaller, int otherRoute)
      throws Exception {
    rules("uri: [/a/*, /b], limit: 2/min, " + fields);
    assertThat(passing(new FakeCall("/a/1"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a/2"))).isZero();
    assertThat(passing(new FakeCall("/a/1").from("192.0.2.9"))).isEqualTo(otherCaller);
    assertThat(passing(new FakeCall("/b"))).isEqualTo(otherRoute);
  }

  @Test
  void anIpv6NetworkIsOneClient() throws Exception {
    rules("uri: /a, limit: 2/min");
    assertThat(passing(new FakeCall("/a").from("2001:db8::1"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a").from("2001:db8::2"))).isZero();
    assertThat(passing(new FakeCall("/a").from("2001:db8:0:1::1"))).isEqualTo(2);
  }

  @Test
  void anonymousCallersAreCountedByAddressApartFromUsers() throws Exception {
    rules(
        "uri: /a, limit: 2/min, by: user, key-ignore-case: true",
        "uri: /b, limit: 2/min, by: user, if-missing: skip");
    assertThat(passing(new FakeCall("/a").with("user", "192.0.2.1"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a").from("192.0.2.9"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a").with("user", "Bob"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a").with("user", " bob "))).isZero();
    assertThat(passing(new FakeCall("/b"))).isEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ｔest", "ⓣest", "tést", "te\u0301st", "test\u00a0"})
  void everySpellingOfANameSharesItsQuotaAndUnblocksIt(String spelling) throws Exception {
    Store store = new MemoryStore(1 << 20, bed, bed.health);
    engine = new Engine(store, bed, bed.health);
    rules("uri: /a, limit: 2/min, by: \"query:u\", key-ignore-case: true");
    Counters counters = new Counters(engine, store);

    assertThat(passing(new FakeCall("/a").with("query:u", "test"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a").with("query:u", spelling))).isZero();
    assertThat(counters.left("/a", spelling, List.of()))
        .map(each -> each.answer().remaining)
        .containsExactly(0L);
    counters.unblock("/a", spelling);
    assertThat(passing(new FakeCall("/a").with("query:u", "test"))).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"ädmin, 2", "ａdmin, 2", "ADMIN, 5", "Zoë, 5", "zoe, 2", "RÓÓT, 5", "root, 2"})
  void anOverrideIgnoresCaseButNotAccents(String name, int passes) throws Exception {
    rules(
        "uri: /a, limit: 2/min, by: \"query:u\", key-ignore-case: true, overrides: [{keys: [admin, ZOË, \""
            + Digests.of("róót")
            + "\"], limit: 5/min}]");

    assertThat(passing(new FakeCall("/a").with("query:u", name))).isEqualTo(passes);
  }

  @Test
  void partsOfAKeyCannotRunIntoEachOther() throws Exception {
    rules("uri: /a, limit: 2/min, by: [user, \"attribute:t\"]");
    assertThat(passing(new FakeCall("/a").with("user", "a|b").with("attribute:t", "c")))
        .isEqualTo(2);
    assertThat(passing(new FakeCall("/a").with("user", "a").with("attribute:t", "b|c")))
        .isEqualTo(2);
  }

  @Test
  void secretsAndLongValuesReachTheStoreAsDigests() throws Exception {
    rules("uri: /a, limit: 2/min, by: \"header:K\"", "uri: /b, limit: 2/min, by: user");
    assertThat(
            new FakeCall("/a")
                .with("header:K", "s3cret")
                .through(engine)
                .checkpoints()[0]
                .get(0)
                .key)
        .isEqualTo(Digests.of("s3cret"));
    assertThat(
            new FakeCall("/b")
                .with("user", "é".repeat(65))
                .through(engine)
                .checkpoints()[0]
                .get(0)
                .key)
        .isEqualTo(Digests.of("é".repeat(65)));
  }

  @Test
  void overridesNameAValueADigestOrANetwork() throws Exception {
    rules(
        "uri: /a, limit: 2/min, by: \"header:K\", overrides: [{keys: [gold, \""
            + Digests.of("hidden")
            + "\"], limit: 5/min}, {keys: [10.0.0.0/8], limit: unlimited}]");
    assertThat(passing(new FakeCall("/a").with("header:K", "gold").from("10.0.0.1"))).isEqualTo(5);
    assertThat(passing(new FakeCall("/a").with("header:K", "hidden"))).isEqualTo(5);
    assertThat(passing(new FakeCall("/a").with("header:K", Digests.of("hidden")))).isEqualTo(2);
    assertThat(passing(new FakeCall("/a").from("10.0.0.1"))).isEqualTo(10);
  }

  @Test
  void exemptCallersAreNeverCharged() throws Exception {
    load(
        """
        default: {limit: 0/s}
        exempt: {ips: [10.1.0.0/16], uris: [/health/**], users: [monitor], headers: {X-Token: s3cret}}
        """);
    assertThat(passing(new FakeCall("/a").from("10.1.2.3"))).isEqualTo(10);
    assertThat(passing(new FakeCall("/health"))).isEqualTo(10);
    assertThat(passing(new FakeCall("/a").with("user", "monitor"))).isEqualTo(10);
    assertThat(passing(new FakeCall("/a").with("header:X-Token", "s3cret"))).isEqualTo(10);
    assertThat(passing(new FakeCall("/a").with("header:X-Token", "guess"))).isZero();
  }
}
