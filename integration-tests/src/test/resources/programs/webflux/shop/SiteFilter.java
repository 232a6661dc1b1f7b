package dev.weir.fixture.flux.stock;

import dev.weir.fixture.desk.Linger;
import java.security.Principal;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** CORS, a login, a tenant, and work that follows the answer. */
class SiteFilter implements WebFilter {
  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    ServerHttpRequest request = exchange.getRequest();
    HttpHeaders headers = request.getHeaders();
    if (headers.getOrigin() != null) {
      exchange.getResponse().getHeaders().setAccessControlAllowOrigin(headers.getOrigin());
    }
    if (String.valueOf(request.getMethod()).equals("OPTIONS")) {
      exchange.getResponse().setStatusCode(HttpStatus.NO_CONTENT);
      return Mono.empty();
    } else if (request.getURI().getPath().equals("/filter-login")) {
      return Mono.empty();
    }
    String tenant = headers.getFirst("X-Tenant");
    if (tenant != null) {
      exchange.getAttributes().put("tenant", tenant);
    }
    String user = headers.getFirst("X-User");
    Principal principal = () -> user;
    Mono<Void> answered =
        chain.filter(
            user == null ? exchange : exchange.mutate().principal(Mono.just(principal)).build());
    return headers.getFirst("X-Linger") == null
        ? answered
        : answered.then(Mono.delay(Duration.ofMillis(Linger.MILLIS))).then();
  }
}
