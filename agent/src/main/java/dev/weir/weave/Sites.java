package dev.weir.weave;

/** How advice says where it is. Constants, because woven code cannot see Weir's classes. */
final class Sites {
  static final int FILTER = 1;
  static final int SERVLET = 2;
  static final int SPRING_HANDLER = 3;
  static final int JERSEY = 4;
  static final int RESTEASY = 5;
  static final int STRUTS = 6;
  static final int MULTI_ACTION = 7;
  static final int JERSEY_1 = 8;
  static final int SPRING_EXCEPTION = 9;
  static final int ERROR_PAGE = 10;
  static final int TOMCAT_LOGIN = 11;
  static final int JETTY_LOGIN = 12;
  static final int JETTY_CORE_LOGIN = 13;
  static final int UNDERTOW_LOGIN = 14;
  static final int METHOD_QUERY = 20;
  static final int METHOD = 21;
  static final int APP_RUNNING = 30;
  static final int APP_STOPPING = 31;

  /** Every released weir-api jar holds this number, so it never changes. */
  static final int API = 100;

  private Sites() {}
}
