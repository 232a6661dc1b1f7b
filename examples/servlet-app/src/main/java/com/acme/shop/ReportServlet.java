package com.acme.shop;

import java.io.IOException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** A report that is slow to make, and that anyone may ask for as often as they like. */
final class ReportServlet extends HttpServlet {
  private static final long QUERY_MILLIS = 300;

  private final Database database;

  ReportServlet(Database database) {
    this.database = database;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    database.query(QUERY_MILLIS);
    response.setContentType("text/plain;charset=UTF-8");
    response.getWriter().println("Sales this month: 1,284 orders");
  }
}
