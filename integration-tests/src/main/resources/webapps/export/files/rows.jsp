<%@ page errorPage="/sorry.jsp" %>Rows: <%= dev.weir.fixture.export.Exports.rows() %>
