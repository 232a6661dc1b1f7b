<%@ page isErrorPage="true" %>sorry
