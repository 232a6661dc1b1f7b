<%@ page errorPage="/sorry.jsp" %><%= Integer.parseInt("no number") %>
