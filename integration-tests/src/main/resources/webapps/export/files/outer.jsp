<%@ page errorPage="/sorry.jsp" %>Report: <jsp:include page="/rows.jsp"/>
