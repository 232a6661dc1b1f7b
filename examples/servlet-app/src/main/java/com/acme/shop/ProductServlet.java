package com.acme.shop;

import java.io.IOException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** A page that is quick, as long as the database has a connection free. */
final class ProductServlet extends HttpServlet {
  private static final long QUERY_MILLIS = 10;

  private final Database database;

  ProductServlet(Database database) {
    this.database = database;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    database.query(QUERY_MILLIS);
    response.setContentType("text/plain;charset=UTF-8");
    response.getWriter().println("Teapot: 12 in stock");
  }
}
