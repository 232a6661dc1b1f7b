<%@ include file="parts/top.jspf" %>home <jsp:include page="/parts/news.jsp"/>
