package dev.weir.bench;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.concurrent.Executors;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * WebFlux on Netty, with pages that pass a request on to a partner and answer with its status.
 * Arguments: the port, and the partner's URL.
 */
@EnableAutoConfiguration
@RestController
public final class Relay {
  private static String partner;

  private final WebClient webClient = WebClient.create();

  /** It has a fixed size, so that the app's own threads do not look like growth. */
  private final Scheduler workers = Schedulers.fromExecutor(Executors.newFixedThreadPool(4));

  public static void main(String[] args) {
    partner = args[1];
    SpringApplication.run(Relay.class, "--server.address=127.0.0.1", "--server.port=" + args[0]);
  }

  @GetMapping("/shop/**")
  Mono<String> page() {
    return Mono.just("ok");
  }

  @GetMapping("/async/{route}")
  Mono<ResponseEntity<Void>> async(@PathVariable("route") String route, ServerHttpRequest request) {
    return answer(
        webClient
            .get()
            .uri(target(route, "async", request))
            .exchangeToMono(response -> Mono.just(response.statusCode().value())));
  }

  @GetMapping("/blocking/{route}")
  Mono<ResponseEntity<Void>> blocking(
      @PathVariable("route") String route, ServerHttpRequest request) {
    URI target = target(route, "blocking", request);
    return answer(Mono.fromCallable(() -> statusOf(target)).subscribeOn(workers));
  }

  private static URI target(String route, String client, ServerHttpRequest request) {
    return URI.create(
        "%s/%s?client=%s&%s".formatted(partner, route, client, request.getURI().getRawQuery()));
  }

  private static int statusOf(URI target) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) target.toURL().openConnection();
    int status = connection.getResponseCode();
    try (InputStream body =
        status == HttpURLConnection.HTTP_OK
            ? connection.getInputStream()
            : connection.getErrorStream()) {
      body.readAllBytes();
    }
    return status;
  }

  /** A call that Weir refuses gets 429. Any other failure gets Spring's 500. */
  private static Mono<ResponseEntity<Void>> answer(Mono<Integer> status) {
    return status
        .onErrorReturn(Relay::isRefusal, HttpStatus.TOO_MANY_REQUESTS.value())
        .map(code -> ResponseEntity.status(code).build());
  }

  private static boolean isRefusal(Throwable failure) {
    return NestedExceptionUtils.getMostSpecificCause(failure).toString().contains("Weir's rule");
  }
}
