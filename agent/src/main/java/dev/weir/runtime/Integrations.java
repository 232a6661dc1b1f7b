package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.base.EventLoops;
import dev.weir.base.Health;
import dev.weir.integration.ClientHooks;
import dev.weir.integration.Core;
import dev.weir.integration.Integration;
import dev.weir.integration.MissingClients;
import dev.weir.integration.MissingHooks;
import dev.weir.rule.RuleSpec;
import dev.weir.weave.Hook;
import dev.weir.weave.Weaver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The frameworks that Weir knows, from their hooks to their start. */
final class Integrations {
  private final List<Integration> all =
      Arrays.asList(
          new dev.weir.integration.servlet.ServletIntegration(),
          new dev.weir.integration.spring.SpringIntegration(),
          new dev.weir.integration.jaxrs.JaxRsIntegration(),
          new dev.weir.integration.struts.StrutsIntegration(),
          new dev.weir.integration.jsp.JspIntegration(),
          new dev.weir.integration.login.LoginIntegration(),
          new dev.weir.integration.springsecurity.SpringSecurityIntegration(),
          new dev.weir.integration.microprofile.MicroProfileIntegration(),
          new dev.weir.integration.body.BodyIntegration(),
          new dev.weir.integration.webflux.WebFluxIntegration(),
          new dev.weir.integration.grpc.GrpcIntegration(),
          new dev.weir.integration.vertx.VertxIntegration(),
          new dev.weir.integration.jdk.JdkIntegration(),
          new dev.weir.integration.urlconnection.UrlConnectionIntegration(),
          new dev.weir.integration.jdkclient.JdkClientIntegration(),
          new dev.weir.integration.okhttp.OkHttpIntegration(),
          new dev.weir.integration.reactornetty.ReactorNettyIntegration(),
          new dev.weir.integration.apache4.Apache4Integration(),
          new dev.weir.integration.apacheasync.ApacheAsyncIntegration(),
          new dev.weir.integration.apache5.Apache5Integration(),
          new dev.weir.integration.api.ApiIntegration(),
          new dev.weir.integration.method.MethodIntegration());

  private final Health health;
  private final MissingHooks missing;
  private final MissingClients missingClients;
  private boolean hooked;
  private volatile Runnable stopOutbound = () -> {};

  Integrations(Health health) {
    this.health = health;
    this.missingClients = new MissingClients(health, Clock.SYSTEM);
    this.missing = new MissingHooks(all, health, Clock.SYSTEM);
  }

  /** Weaves their hooks, unless that is done. */
  synchronized void hook(Weaver weaver) {
    if (!hooked) {
      EventLoops.recogniseBy(this::isEventLoop);
      List<Hook> hooks = new ArrayList<>();
      all.forEach(each -> hooks.addAll(each.hooks()));
      weaver.hook(hooks, this::classLoaded);
      hooked = true;
    }
  }

  private void classLoaded(String name) {
    missing.classLoaded(name);
    missingClients.classLoaded(name);
    for (int i = 0; i < all.size(); i++) {
      all.get(i).classLoaded(name);
    }
  }

  private boolean isEventLoop(Thread thread) {
    for (Integration each : all) {
      if (each.isEventLoop(thread)) {
        return true;
      }
    }
    return false;
  }

  void stop() {
    all.forEach(Integration::stop);
    stopOutbound.run();
  }

  /** Puts the rules to work at every hook. */
  Core start(Weaver weaver, LiveRules rules, Housekeeping housekeeping) {
    hook(weaver);
    Map<String, List<Runnable>> jobs = new HashMap<>();
    Core core =
        new Core(rules.engine, weaver, health, all) {
          @Override
          public void everySecond(String layer, Runnable job) {
            // Jobs of one layer run as one, or each success would end the other's alarm.
            List<Runnable> ofLayer =
                jobs.computeIfAbsent(layer, name -> new CopyOnWriteArrayList<>());
            ofLayer.add(job);
            if (ofLayer.size() == 1) {
              housekeeping.every(Durations.SECOND, layer, () -> ofLayer.forEach(Runnable::run));
            }
          }

          @Override
          public void onRulesChange(Runnable job) {
            rules.book.onChange(job);
          }

          @Override
          public void publishAnnotated(List<RuleSpec> annotated) {
            rules.book.annotated(annotated);
          }
        };
    all.forEach(each -> each.start(core));
    ClientHooks clients = new ClientHooks(core);
    core.onRulesChange(clients::follow);
    clients.follow();
    stopOutbound = core.outbound::stop;
    core.everySecond("outbound review", core.outbound::review);
    core.onRulesChange(core.requests.bodyAlarms::rulesChanged);
    core.everySecond("request review", core.requests::review);
    core.everySecond("request review", core.exchanges::sweep);
    core.everySecond("hook review", weaver::review);
    core.everySecond("hook review", () -> missing.review(rules.engine.snapshot()));
    core.everySecond("hook review", () -> missingClients.review(rules.engine, clients.anyWoven()));
    return core;
  }
}
