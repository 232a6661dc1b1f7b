package dev.weir.it.conformance;

/** The suite for an HTTP server with no servlets. */
abstract class HttpServerConformance extends ServerConformance
    implements HttpChecks, BodyChecks, ConnectionChecks, AnswerChecks {
  @Override
  String rules() {
    return super.rules()
        + HttpChecks.RULES
        + BodyChecks.RULES
        + ConnectionChecks.RULES
        + AnswerChecks.RULES;
  }
}
