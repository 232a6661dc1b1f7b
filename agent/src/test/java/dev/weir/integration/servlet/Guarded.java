package dev.weir.integration.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.config.RulesFile;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.engine.Engine;
import dev.weir.http.HttpCheckpoints;
import dev.weir.integration.jsp.JspIntegration;
import dev.weir.integration.spring.SpringIntegration;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.memory.MemoryStore;
import dev.weir.weave.Hook;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

/** Checkpoints on a real engine and store, with a clock that stands 45 s before a full minute. */
public final class Guarded {
  public static final long RESET_SECONDS = 1_800_000_060L;

  private static final Clock CLOCK = () -> (RESET_SECONDS - 45) * 1000;

  public final ByteArrayOutputStream log = new ByteArrayOutputStream();
  public final Health health =
      new Health(new Log(new PrintStream(log, true, UTF_8), Log.Level.INFO, CLOCK), CLOCK);
  public final Engine engine = new Engine(new MemoryStore(1 << 20, CLOCK, health), CLOCK, health);
  public final HttpCheckpoints requests = new HttpCheckpoints(engine, health);
  public final ServletCheckpoints checkpoints = servlets(engine, requests, health);

  /** The body of a woven method. */
  public interface Body<E extends Exception> {
    void run() throws E;
  }

  public Guarded(String rules) {
    load(rules);
  }

  static ServletCheckpoints servlets(Engine engine, HttpCheckpoints requests, Health health) {
    return new ServletCheckpoints(
        engine, requests, List.of(new SpringIntegration(), new JspIntegration()), health);
  }

  /** Ends a dispatch as woven code does, and tells whether Weir has answered the exception. */
  public static boolean exit(Object token, Throwable thrown) {
    DispatchToken dispatch = (DispatchToken) token;
    dispatch.accept(null, thrown);
    return dispatch.getAsBoolean();
  }

  public Object enterFilter(Object request, Object response) {
    return checkpoints.enterFilter(request, response);
  }

  public Object enterServlet(Object servlet, Object request, Object response) {
    return checkpoints.enterServlet(servlet, request, response);
  }

  public void load(String rules) {
    try {
      Path file = Files.writeString(Files.createTempFile("rules", ".yaml"), rules);
      try {
        engine.publish(Snapshot.of(RulesFile.load(file)));
      } finally {
        Files.delete(file);
      }
    } catch (IOException | InvalidRulesException e) {
      throw new AssertionError(e);
    }
  }

  /** Does with an {@code enter} method's answer what the woven code does. */
  public <E extends Exception> void around(Object answer, Body<E> body) throws E {
    if (answer == Hook.SKIP) {
      return;
    }
    try {
      body.run();
    } finally {
      if (answer != null) {
        exit(answer, null);
      }
    }
  }

  public static MockHttpServletRequest request(String verb, String path) {
    var request = new MockHttpServletRequest(verb, path);
    request.setServletPath(path);
    return request;
  }

  /** Sends {@code GET /x} through a filter to a servlet. */
  public MockHttpServletResponse get(Consumer<MockHttpServletRequest> prepare) {
    var request = request("GET", "/x");
    prepare.accept(request);
    var response = new MockHttpServletResponse();
    around(
        checkpoints.enterFilter(request, response),
        () -> around(checkpoints.enterServlet(this, request, response), () -> {}));
    return response;
  }

  @SafeVarargs
  public final List<Integer> statuses(Consumer<MockHttpServletRequest>... requests) {
    return Stream.of(requests).map(request -> get(request).getStatus()).toList();
  }
}
