package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Attach;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.SpringBoot;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the inventory lists is what a rule limits. */
class InventoryIT {
  private static final List<String> SERVLETS =
      List.of(
          "shop.ActionServlet.service [] /do/**",
          "shop.PageServlet.doGet [GET] /**",
          "shop.PageServlet.doPost [POST] /**",
          "stock.AuditServlet.doGet [GET] /audit",
          "stock.ReportServlet.doGet [GET] /report");
  private static final List<String> HANDLERS =
      List.of(
          "shop.CatchAllController.end [] /do/end-under-catch-all",
          "shop.PageController.act [] /do/*",
          "shop.PageController.async [] /do/async",
          "shop.PageController.login [] /login",
          "shop.PageController.page [] /**",
          "stock.AuditController.trail [GET] /audit",
          "stock.ReportController.summary [GET] /report");
  private static final String TOKEN = "inventory-test-token";

  private final String console =
      "console: {listen: '127.0.0.1:%d', token: %s}\n".formatted(Loopback.freePort(), TOKEN);

  record Listed(String name, List<String> verbs, String uri, long calls) {
    Request request() {
      return Request.of(verbs.isEmpty() ? "GET" : verbs.get(0), uri.replaceAll("\\*+", "x"));
    }

    @Override
    public String toString() {
      return name + " " + verbs + " " + uri;
    }
  }

  static List<Program> stacks() {
    return List.of(Stacks.TOMCAT_8, Stacks.JETTY_9, Stacks.JETTY_12, Stacks.BOOT_1, Stacks.BOOT_4);
  }

  static List<Program> runningStacks() {
    return List.of(Stacks.TOMCAT_11, Stacks.JETTY_9, Stacks.BOOT_3);
  }

  @ParameterizedTest
  @MethodSource("stacks")
  void everyNameIsListedBeforeTrafficAndLimitsExactlyItsEndpoint(Program stack) throws IOException {
    String typo = "rules: [{name: stock.Reprot*, limit: 1/s}]";
    try (App app = new Launch(stack).rules(console + typo).start()) {
      assertEachNameLimitsItsEndpoint(app, stack);

      app.log()
          .await(
              "WARN",
              "no known endpoint matches the name stock.Reprot*",
              "nearest is stock.Report");
    }
  }

  @Test
  void aMisspeltNameIsWarnedOfWithNoConsole() throws IOException {
    String typo = "rules: [{name: [stock.Reprot*, stock.Audit*], limit: 1/s}]";
    try (App app = new Launch(Stacks.TOMCAT_8).rules(typo).start()) {
      app.log().await("WARN", "no known endpoint matches the name stock.Reprot*");

      assertThat(app.log().lines("no known endpoint")).hasSize(1);
    }
  }

  @Test
  void aMisspeltCriticalNameIsWarnedOfWithNoConsole() throws IOException {
    String typo = "overload: {critical: [stock.Reprot*, stock.Audit*]}";
    try (App app = new Launch(Stacks.TOMCAT_8).rules(typo).start()) {
      app.log()
          .await("WARN", "overload.critical: no known endpoint matches the name stock.Reprot*");

      assertThat(app.log().lines("WARN")).hasSize(1);
    }
  }

  @ParameterizedTest
  @MethodSource("runningStacks")
  void anAttachListsThemWithNoRequest(Program stack) throws IOException {
    try (App app = new Launch(stack).withoutAgent().start()) {
      assertThat(new Attach(Jdk.JDK17, app.jvm()).attach(console).code()).isZero();

      assertEachNameLimitsItsEndpoint(app, stack);
    }
  }

  private static void assertEachNameLimitsItsEndpoint(App app, Program stack) throws IOException {
    Api api = Api.at(app.log(), TOKEN);
    String expected = (stack instanceof SpringBoot ? HANDLERS : SERVLETS).toString();
    Await.until(() -> listed(api).toString().equals(expected), () -> "Listed: " + listed(api));
    List<Listed> endpoints = listed(api);
    assertThat(endpoints).extracting(Listed::calls).containsOnly(0L);

    for (Listed closed : endpoints) {
      String entry = "/api/dynamic/dyn." + closed.name();
      api.send("PUT", entry, "0/s");
      List<Listed> rejected = new ArrayList<>();
      for (Listed endpoint : endpoints) {
        if (app.send(endpoint.request()).status() == 429) {
          rejected.add(endpoint);
        }
      }
      assertThat(rejected).containsExactly(closed);
      api.send("DELETE", entry, "");
    }

    long admitted = endpoints.size() - 1;
    Await.until(
        () -> listed(api).stream().allMatch(endpoint -> endpoint.calls() == admitted),
        () -> "Calls: " + listed(api).stream().map(Listed::calls).toList());
    assertThat(app.log().lines("[weir] ERROR")).isEmpty();
  }

  private static List<Listed> listed(Api api) {
    try {
      Listed[] listed = new Gson().fromJson(api.get("/api/endpoints"), Listed[].class);
      return Stream.of(listed).sorted(Comparator.comparing(Listed::name)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
