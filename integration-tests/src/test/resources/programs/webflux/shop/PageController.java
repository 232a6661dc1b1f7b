package dev.weir.fixture.flux.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.fixture.desk.Answer;
import dev.weir.fixture.desk.Desk;
import java.time.Duration;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The pages and actions that the conformance suite asks for. */
@RestController
class PageController {
  private static final Desk DESK = new Desk();

  @RequestMapping("/**")
  String page() {
    return "page";
  }

  @RequestMapping("/do/echo")
  Mono<Void> echo(ServerHttpRequest request, ServerHttpResponse response) {
    return response.writeWith(request.getBody());
  }

  @RequestMapping("/do/stream")
  Mono<Void> stream(@RequestParam("ticks") int ticks, ServerHttpResponse response) {
    Flux<Long> beats = Flux.interval(Duration.ofMillis(20)).onBackpressureDrop().take(ticks);
    return response.writeAndFlushWith(
        beats.map(beat -> Mono.just(response.bufferFactory().wrap("tick\n".getBytes(UTF_8)))));
  }

  /** No body, as a gateway passes that on, and a status that is set at the last moment. */
  @RequestMapping("/late-status")
  Mono<Void> lateStatus(@RequestParam("status") int status, ServerHttpResponse response) {
    if (status != HttpStatus.NO_CONTENT.value()) {
      response.getHeaders().setContentLength(0);
    }
    response.beforeCommit(
        () -> {
          response.setStatusCode(HttpStatus.valueOf(status));
          return Mono.empty();
        });
    return response.writeWith(Flux.empty());
  }

  @RequestMapping("/download")
  Mono<Void> download(@RequestParam("pieces") int pieces, ServerHttpResponse response) {
    byte[] piece = new byte[64 * 1024];
    response.getHeaders().setContentLength((long) pieces * piece.length);
    return response.writeWith(Flux.range(0, pieces).map(n -> response.bufferFactory().wrap(piece)));
  }

  @RequestMapping("/do/{action}")
  Mono<Void> action(ServerWebExchange exchange) {
    return act(exchange);
  }

  static Mono<Void> act(ServerWebExchange exchange) {
    ServerHttpRequest request = exchange.getRequest();
    String action = request.getURI().getPath().substring("/do/".length());
    return Mono.fromFuture(DESK.act(action, request.getQueryParams()::getFirst))
        .flatMap(answer -> send(answer, exchange.getResponse()));
  }

  private static Mono<Void> send(Answer answer, ServerHttpResponse response) {
    response.setStatusCode(HttpStatus.valueOf(answer.status));
    answer.headers.forEach(response.getHeaders()::set);
    return response.writeWith(
        Mono.just(response.bufferFactory().wrap(answer.body.getBytes(UTF_8))));
  }
}
