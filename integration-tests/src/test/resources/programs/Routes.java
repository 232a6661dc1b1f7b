package com.acme.shop;

import static org.springframework.web.servlet.function.RequestPredicates.GET;
import static org.springframework.web.servlet.function.RequestPredicates.accept;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** Serves through Spring's functional routes. */
@EnableAutoConfiguration
public class Routes {
  public static void main(String[] args) {
    SpringApplication.run(Routes.class, "--server.address=127.0.0.1", "--server.port=" + args[0]);
  }

  @Bean
  RouterFunction<ServerResponse> shop() {
    HandlerFunction<ServerResponse> ok = request -> ServerResponse.ok().body("ok");
    return RouterFunctions.route()
        .GET("/orders/{id}", ok)
        .POST("/orders", accept(MediaType.ALL), ok)
        .route(GET("/a").or(GET("/b")), ok)
        .path(
            "/api", api -> api.GET("/items/{id:[0-9]+}", ok).filter((in, next) -> next.handle(in)))
        .build();
  }
}
